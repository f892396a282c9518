import { NotSimulated } from '../../errors.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Run } from '../../kernel/run.ts';
import { PIPE_BYTES } from '../../limits.ts';
import { SSH_BANNER, sshd } from '../../services/sshd.ts';
import { FAILURE_MS } from '../../services/traffic/connect-problems.ts';
import { type Bytes, joinLines, trim } from '../../text/bytes.ts';
import { type Connection, connect } from '../../world/network/connect.ts';
import { exchange, type Header, headerValue, headLines, SYN_TIMEOUT_MS } from './web.ts';

const CONNECT_WORK = 30;
const MOST_HEADERS = 100;

/** What `strerror` says of a connection that failed. */
export const CONNECT_ERRORS = {
  refused: 'Connection refused',
  timeout: 'Connection timed out',
  unreachable: 'No route to host',
} as const;

/** Connects to an address, and takes as long as that does. */
export function* dial(
  proc: Proc,
  address: string,
  port: number,
  patienceMs = Infinity,
): Run<Connection | keyof typeof CONNECT_ERRORS> {
  proc.spend(CONNECT_WORK);
  proc.consulted('http');
  const connection = connect(proc.world, proc.host, address, port);
  if (typeof connection !== 'string' || connection === 'refused') return connection;
  const ms = FAILURE_MS[connection] ?? SYN_TIMEOUT_MS;
  yield* proc.sleep(Math.min(ms, patienceMs));
  return connection === 'unreachable' && ms <= patienceMs ? connection : 'timeout';
}

/** What the server says before it is asked anything. */
const greetingOf = ({ process }: Connection): Bytes =>
  process.daemon?.kind === sshd.program && !process.stopped ? SSH_BANNER : '';

function* readHeaders(proc: Proc): Run<Header[]> {
  const headers: Header[] = [];
  for (
    let line = yield* proc.stdin.line();
    line && trim(line) && headers.length < MOST_HEADERS;
    line = yield* proc.stdin.line()
  ) {
    const [name = '', ...value] = line.split(':');
    headers.push([name, trim(value.join(':'))]);
  }
  return headers;
}

function* readBody(proc: Proc, size: number): Run<Bytes> {
  let body = '';
  while (body.length < size) {
    const chunk = yield* proc.stdin.chunk();
    if (chunk === null) break;
    body += chunk;
  }
  return body.slice(0, size);
}

/** Passes one HTTP request from standard input to the server, and prints its answer. */
export function* converse(proc: Proc, connection: Connection, totalMs: number): Run<void> {
  const greeting = greetingOf(connection);
  if (greeting) return proc.print(greeting);
  const first = trim((yield* proc.stdin.line()) ?? '');
  if (first === '') return;
  const [, method, path] = /^([A-Z]+) (\/[^ ]*) HTTP\/1\.[01]$/.exec(first) ?? [];
  if (!method || !path) throw new NotSimulated('sending anything but an HTTP request');
  const headers = yield* readHeaders(proc);
  const body = yield* readBody(proc, Math.min(Number(headerValue(headers, 'Content-Length') ?? 0), PIPE_BYTES));
  const { address, listener } = connection;
  const url = { scheme: 'http', credentials: undefined, name: address, port: listener.port, path };
  const answer = yield* exchange(proc, {
    url,
    address,
    method,
    headers,
    body,
    verifies: false,
    connectMs: totalMs,
    totalMs,
  });
  if (typeof answer !== 'string')
    proc.print(joinLines([...headLines(answer, proc.world.now), ''], '\r\n') + (method === 'HEAD' ? '' : answer.body));
}
