import { NotSimulated } from '../../errors.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Run } from '../../kernel/run.ts';
import { FAILURE_MS } from '../../services/traffic/connect-problems.ts';
import { type Failure, type Response, reasonPhrase } from '../../services/traffic/http.ts';
import { send } from '../../services/traffic/send.ts';
import { type Bytes, lowerCase } from '../../text/bytes.ts';
import { HOUR, MINUTE, strftime } from '../../text/time.ts';
import { resolveName } from '../../world/network/names.ts';
import { LAST_PORT } from './labels.ts';

/** Linux gives up on a connection after six unanswered retries. */
export const SYN_TIMEOUT_MS = 130_000;
/** A client without a time-out of its own is taken to wait for ever after this long. */
const LONGEST_ANSWER_MS = 10 * MINUTE;
const REQUEST_WORK = 1500;

export type Header = readonly [name: Bytes, value: Bytes];

export interface Url {
  scheme: string;
  credentials: Bytes | undefined;
  name: string;
  port: number;
  path: Bytes;
}

export interface Call {
  url: Url;
  address: string;
  method: string;
  headers: readonly Header[];
  body: Bytes;
  verifies: boolean;
  connectMs: number;
  totalMs: number;
}

const usualPort = (scheme: string): number => (scheme === 'https' ? 443 : 80);

export function parseUrl(text: Bytes): Url | 'bad-port' | 'malformed' {
  const [, written = 'http', authority = '', rest = ''] =
    /^(?:([A-Za-z][\w+.-]*):\/\/)?([^/?#]*)([^#]*)/.exec(text) ?? [];
  const scheme = lowerCase(written);
  if (scheme !== 'http' && scheme !== 'https') throw new NotSimulated(`the protocol "${scheme}"`);
  if (authority.startsWith('[')) throw new NotSimulated('IPv6');
  const at = authority.lastIndexOf('@');
  const [name = '', ...ports] = authority.slice(at + 1).split(':');
  const digits = ports.join(':') || String(usualPort(scheme));
  if (!/^\d+$/.test(digits) || Number(digits) > LAST_PORT) return 'bad-port';
  if (name === '' || /[\0- ]/.test(text)) return 'malformed';
  const credentials = at < 0 ? undefined : authority.slice(0, at);
  return { scheme, credentials, name, port: Number(digits), path: rest.startsWith('/') ? rest : `/${rest}` };
}

export const authorityOf = ({ scheme, name, port }: Url): Bytes =>
  port === usualPort(scheme) ? name : `${name}:${port}`;

export const urlText = (url: Url): Bytes => `${url.scheme}://${authorityOf(url)}${url.path}`;

export function headerValue(headers: readonly Header[], name: string): Bytes | undefined {
  return headers.find(([key]) => lowerCase(key) === lowerCase(name))?.[1];
}

/** Where a response sends its client next, if anywhere. */
export function redirectOf(from: Url, { status, headers }: Response): Bytes | undefined {
  const location = status >= 300 && status < 400 ? headerValue(headers, 'Location') : undefined;
  if (!location || location.includes('://')) return location;
  const directory = location.startsWith('/') ? '' : from.path.slice(0, from.path.lastIndexOf('/') + 1);
  return urlText({ ...from, path: directory + location });
}

/** The status line and headers as they cross the wire. */
export function headLines({ status, headers, body }: Response, now: number): Bytes[] {
  const named = (name: string): Header[] => headers.filter(([key]) => key === name);
  const all = [
    ...named('Server'),
    ['Date', strftime('%a, %d %b %Y %T GMT', now)],
    ...named('Content-Type'),
    ['Content-Length', String(body.length)],
    ['Connection', 'keep-alive'],
    ...headers.filter(([key]) => key !== 'Server' && key !== 'Content-Type'),
  ];
  return [`HTTP/1.1 ${status} ${reasonPhrase(status)}`, ...all.map(([name, value]) => `${name}: ${value}`)];
}

function* waitForEver(proc: Proc): Run<never> {
  for (;;) yield* proc.sleep(HOUR, 'follow');
}

/** Resolves a name, and takes as long as that does. */
export function* lookUp(proc: Proc, name: string, patienceMs = Infinity): Run<ReturnType<typeof resolveName>> {
  proc.consulted('dns');
  const resolved = resolveName(proc.world, proc.host, name);
  if (resolved === 'resolver-timeout') yield* proc.sleep(Math.min(patienceMs, FAILURE_MS[resolved] ?? 0));
  return resolved;
}

/** One request, which takes as long as its answer does. */
export function* exchange(proc: Proc, call: Call): Run<Response | Failure> {
  const { url, method, body, totalMs } = call;
  proc.spend(REQUEST_WORK);
  proc.consulted('http');
  const tls = url.scheme === 'https';
  const certifiedName = tls && call.verifies ? lowerCase(url.name) : undefined;
  const target = {
    name: call.address,
    port: url.port,
    tls,
    certifiedName,
    timeoutMs: Math.min(totalMs, LONGEST_ANSWER_MS),
  };
  const headers = new Map(call.headers.map(([name, value]) => [lowerCase(name), value]));
  const account = proc.accounts.userName(proc.process.uid);
  const request = { method, path: url.path, headers, body, count: 1, windowMs: 0, hops: 0, account };
  const [reply] = send(proc.world, proc.host, target, request);
  if (!reply) return 'closed';
  if ('response' in reply) {
    const { obeyed } = reply.response;
    if (obeyed) proc.changed('setting', obeyed.verb, obeyed.subject);
    yield* proc.sleep(reply.ms);
    return reply.response;
  }
  if (reply.failure === 'no-answer') {
    yield* totalMs === Infinity ? waitForEver(proc) : proc.sleep(totalMs);
    return reply.failure;
  }
  const isConnecting = reply.failure === 'timeout' || reply.failure === 'unreachable';
  const patienceMs = isConnecting ? Math.min(call.connectMs, totalMs, SYN_TIMEOUT_MS) : Infinity;
  yield* proc.sleep(Math.min(reply.ms, patienceMs));
  return reply.ms >= patienceMs ? 'timeout' : reply.failure;
}
