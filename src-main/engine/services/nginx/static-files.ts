import type { Bytes } from '../../text/bytes.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { CONFIG_BYTES } from '../../world/files/disk.ts';
import { filesOf, readSettings } from '../service.ts';
import { describeErrno } from './config.ts';
import { answered, complain, type Flow, failed, filledIn, type Outcome, redirected } from './flow.ts';
import { fromPrefix } from './syntax.ts';

/** Those that nginx knows without a `types` block. */
const TYPES: ReadonlyMap<string, string> = new Map([
  ['html', 'text/html'],
  ['gif', 'image/gif'],
  ['jpg', 'image/jpeg'],
]);

function pathFor({ location: { alias, root, path } }: Flow, uri: Bytes): Bytes {
  return alias === null ? fromPrefix(root) + uri : alias + uri.slice(path.length);
}

/** The first of `try_files` that is there. One that ends in a slash must be a directory. */
export function firstPresent(flow: Flow): Bytes | undefined {
  const uriOf = (written: Bytes): Bytes => filledIn(flow, written.replace(/\/$/, ''));
  const found = flow.location.tryFiles.slice(0, -1).find((written) => {
    const kind = filesOf(flow.worker).peek(pathFor(flow, uriOf(written)))?.kind;
    return kind === (written.endsWith('/') ? 'directory' : 'file');
  });
  return found && uriOf(found);
}

export function serveFile(flow: Flow): Outcome {
  const { worker, location, uri, method } = flow;
  if (!['GET', 'HEAD', 'POST'].includes(method)) return failed(flow, 405);
  const files = filesOf(worker);
  const asked = pathFor(flow, uri);
  const isDirectory = files.peek(asked)?.kind === 'directory';
  if (isDirectory && !uri.endsWith('/')) return redirected(flow, 301, `${uri}/`);
  const path = isDirectory ? location.index.map((name) => asked + name).find((index) => files.peek(index)) : asked;
  if (path === undefined) return complain(flow, 403, `directory index of "${asked}" is forbidden`);
  const body = attempt(() => readSettings(worker, path));
  if (body instanceof SystemError)
    return complain(flow, body.code === 'EACCES' ? 403 : 404, `open() "${path}" failed ${describeErrno(body)}`);
  if (method === 'POST') return failed(flow, 405);
  if (body.length >= CONFIG_BYTES)
    return complain(flow, 501, `serving a file of ${CONFIG_BYTES} bytes or more is not simulated`);
  const type = TYPES.get(path.split('.').at(-1) ?? '') ?? location.defaultType;
  return answered(flow, { status: 200, headers: [['Content-Type', type]], body });
}
