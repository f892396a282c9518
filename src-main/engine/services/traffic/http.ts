import type { Bytes } from '../../text/bytes.ts';
import { memoized } from '../../text/memoized.ts';
import { chance } from '../../world/chance.ts';
import type { CertificateProblem } from '../../world/network/certificates.ts';
import type { ConnectFailure, Connection, Origin } from '../../world/network/connect.ts';
import type { World } from '../../world/world.ts';

/** `count` alike requests. One from `curl` and a tick's worth from customers take the same path. */
export interface Request {
  method: string;
  /** With its query string. */
  path: Bytes;
  /** Names are in lower case. */
  headers: ReadonlyMap<string, Bytes>;
  body: Bytes;
  count: number;
  /** The stretch of time, up to now, over which they arrived. Zero for a single request. */
  windowMs: number;
  /** How many proxies they have passed. */
  hops: number;
  /** The account that sent it, if it came from a command line. */
  account?: string;
}

export function singleGet(path: Bytes, headers: Request['headers'] = new Map()): Request {
  return { method: 'GET', path, headers, body: '', count: 1, windowMs: 0, hops: 0 };
}

export interface Target {
  name: string;
  port: number;
  tls: boolean;
  timeoutMs: number;
  /** How long to wait for the connection, if not as long as for the answer. */
  connectMs?: number;
  /** Set by a sender of many requests, which either keeps its connections or opens one for each. */
  connections?: 'kept' | 'one each';
  /** The name that the server's certificate must be for. Without it, any certificate will do. */
  certifiedName?: string;
  /** The share of the senders that are browsers, which find a missing intermediate certificate by themselves. */
  browserShare?: number;
}

export interface Arrival {
  request: Request;
  connection: Connection;
  tls: boolean;
}

export interface Response {
  status: number;
  headers: readonly (readonly [name: string, value: Bytes])[];
  body: Bytes;
  /** The work that was asked for was really done. A faked 200 lacks this, and does not count as a customer served. */
  fulfilled?: true;
  /** The request was an order to the service, which it took. Both words go into the player's record. */
  obeyed?: { verb: string; subject: string };
}

/** `no-port` is a want of local ports, `no-answer` a time-out after connecting, `closed` a connection dropped without a reply. */
export type Failure = ConnectFailure | 'no-port' | 'no-answer' | 'closed' | 'not-http' | 'not-tls' | CertificateProblem;

/** What became of `count` of the requests. The counts of all replies add up to the request's. */
export type Reply = { count: number; ms: number } & ({ response: Response } | { failure: Failure });

export type Send = (world: World, from: Origin, target: Target, request: Request) => Reply[];

export const isError = (reply: Reply): boolean => 'failure' in reply || reply.response.status >= 500;

/** That share of `count`, rounded up or down by chance, so that a single request is hit as often as a crowd. */
export function portion(world: World, count: number, share: number, topic: string): number {
  if (share <= 0) return 0;
  return Math.min(count, Math.floor(count * share + chance(world.seed, topic, world.now)));
}

const REASONS: Readonly<Record<number, string>> = {
  200: 'OK',
  201: 'Created',
  202: 'Accepted',
  204: 'No Content',
  301: 'Moved Permanently',
  302: 'Found',
  303: 'See Other',
  307: 'Temporary Redirect',
  308: 'Permanent Redirect',
  400: 'Bad Request',
  401: 'Unauthorized',
  403: 'Forbidden',
  404: 'Not Found',
  405: 'Method Not Allowed',
  408: 'Request Time-out',
  409: 'Conflict',
  410: 'Gone',
  413: 'Request Entity Too Large',
  423: 'Locked',
  429: 'Too Many Requests',
  500: 'Internal Server Error',
  501: 'Not Implemented',
  502: 'Bad Gateway',
  503: 'Service Unavailable',
  504: 'Gateway Time-out',
  507: 'Insufficient Storage',
};

export const reasonPhrase = (status: number): string => REASONS[status] ?? '';

const JSON_HEADERS: Response['headers'] = [['Content-Type', 'application/json']];

export function jsonResponse(status: number, body: unknown): Response {
  return { status, headers: JSON_HEADERS, body: `${JSON.stringify(body)}\n` };
}

type Fields = Readonly<Record<string, unknown>>;

const fieldsIn = memoized((body): Fields => {
  try {
    return { ...JSON.parse(body) };
  } catch {
    return {};
  }
});

/** The fields of a JSON answer. One that holds no JSON object has none. */
export const jsonIn = (response: Response | undefined): Fields => fieldsIn(response?.body ?? '{}');

export function pathOnly({ path }: Request): Bytes {
  const query = path.indexOf('?');
  return query < 0 ? path : path.slice(0, query);
}
