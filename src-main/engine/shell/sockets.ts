import { NAME_FAILURES, portNamed } from '../commands/network/labels.ts';
import { CONNECT_ERRORS, dial } from '../commands/network/tcp.ts';
import { lookUp } from '../commands/network/web.ts';
import { NotSimulated } from '../errors.ts';
import type { Run } from '../kernel/run.ts';
import { SinkStream, type Stream } from '../kernel/streams.ts';
import { type Bytes, trim } from '../text/bytes.ts';
import { textOf } from '../world/files/content.ts';
import type { Shell } from './shell.ts';

export const SOCKET_PATH = /^\/dev\/(tcp|udp)\/([^/]+)\/([^/]+)$/;

/** A connection that shows a port to be open. It takes the blank line of `echo >`, and carries no conversation. */
class Probe extends SinkStream {
  constructor() {
    super((segment) => {
      if (trim(textOf([segment])) !== '') throw new NotSimulated('sending data through /dev/tcp (use nc)');
    });
  }

  override take(): never {
    throw new NotSimulated('reading from /dev/tcp (use nc)');
  }
}

/** Opens `/dev/tcp/host/port` on the simulated network. The caller releases the stream. */
export function* openSocket(shell: Shell, path: Bytes): Run<Stream | Error> {
  const { proc } = shell;
  const [, protocol, name = '', service = ''] = SOCKET_PATH.exec(path) ?? [];
  if (protocol === 'udp') throw new NotSimulated('/dev/udp');
  const port = portNamed(service);
  const resolved = yield* lookUp(proc, name);
  if (port === undefined || typeof resolved === 'string') {
    const isName = typeof resolved === 'string';
    shell.warn(isName ? `${name}: ${NAME_FAILURES[resolved]}` : `${service}: Servname not supported for ai_socktype`);
    return new Error('Invalid argument');
  }
  const connection = yield* dial(proc, resolved.address, port);
  if (typeof connection !== 'string') return proc.hold(new Probe());
  shell.warn(`connect: ${CONNECT_ERRORS[connection]}`);
  return new Error(CONNECT_ERRORS[connection]);
}
