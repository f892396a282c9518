import { NotSimulated } from '../errors.ts';
import type { Run } from '../kernel/run.ts';
import { SinkStream, type Stream } from '../kernel/streams.ts';
import { type Bytes, trim } from '../text/bytes.ts';
import { SECOND } from '../text/time.ts';
import { textOf } from '../world/files/content.ts';
import { type ConnectFailure, connect } from '../world/network/connect.ts';
import type { Shell } from './shell.ts';

export const SOCKET_PATH = /^\/dev\/(tcp|udp)\/([^/]+)\/([^/]+)$/;

const FAILURES: Readonly<Record<ConnectFailure, { reason: string; afterMs: number; ofName?: true }>> = {
  refused: { reason: 'Connection refused', afterMs: 0 },
  timeout: { reason: 'Connection timed out', afterMs: 130 * SECOND },
  unreachable: { reason: 'No route to host', afterMs: 3 * SECOND },
  'unknown-name': { reason: 'Name or service not known', afterMs: 0, ofName: true },
  'resolver-timeout': { reason: 'Temporary failure in name resolution', afterMs: 10 * SECOND, ofName: true },
};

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
  const [, protocol, name = '', port = ''] = SOCKET_PATH.exec(path) ?? [];
  if (protocol === 'udp') throw new NotSimulated('/dev/udp');
  if (!/^\d+$/.test(port)) throw new NotSimulated('a port that is given by name');
  proc.spend(100);
  proc.consulted('network');
  const connection = connect(proc.world, proc.host, name, Number(port));
  if (typeof connection !== 'string') return proc.hold(new Probe());
  const { reason, afterMs, ofName } = FAILURES[connection];
  yield* proc.sleep(afterMs);
  shell.warn(`${ofName ? name : 'connect'}: ${reason}`);
  return new Error(ofName ? 'Invalid argument' : reason);
}
