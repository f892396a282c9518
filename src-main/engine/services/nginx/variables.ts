import { type Bytes, lowerCase, wordsOf } from '../../text/bytes.ts';
import { memoized } from '../../text/memoized.ts';
import type { Arrival } from '../traffic/http.ts';
import { ConfigError, type Directive } from './syntax.ts';

const VARIABLE = /\$(?:\{(\w+)\}|(\w+))/g;
const LONGEST_EXPANSION = 8192;

/** What variables are read from. */
export interface Facts {
  arrival: Arrival;
  /** The path, after any internal redirects. */
  uri: Bytes;
  client: string;
  serverName: Bytes;
}

const queryOf = ({ arrival }: Facts): Bytes => arrival.request.path.split('?').slice(1).join('?');
const headerOf = ({ arrival }: Facts, name: string): Bytes => arrival.request.headers.get(name) ?? '';
const hostIn = memoized((authority) => lowerCase(authority).split(':')[0]);

const VARIABLES = new Map<string, (facts: Facts) => Bytes>([
  ['args', queryOf],
  ['query_string', queryOf],
  ['is_args', (facts) => (queryOf(facts) ? '?' : '')],
  ['host', (facts) => hostIn(headerOf(facts, 'host')) || facts.serverName],
  [
    'proxy_add_x_forwarded_for',
    (facts) => [headerOf(facts, 'x-forwarded-for'), facts.client].filter(Boolean).join(', '),
  ],
  ['remote_addr', ({ client }) => client],
  ['request_method', ({ arrival }) => arrival.request.method],
  ['request_uri', ({ arrival }) => arrival.request.path],
  ['scheme', ({ arrival }) => (arrival.tls ? 'https' : 'http')],
  ['server_addr', ({ arrival }) => arrival.connection.address],
  ['server_name', ({ serverName }) => serverName],
  ['server_port', ({ arrival }) => String(arrival.connection.listener.port)],
  ['uri', ({ uri }) => uri],
]);

const NOT_SIMULATED = wordsOf(`binary_remote_addr body_bytes_sent connection content_length content_type document_root
  document_uri hostname https msec nginx_version pid proxy_host proxy_port remote_port remote_user request request_filename
  request_id request_time server_protocol status time_iso8601 time_local`);

export function checkVariables({ args, where }: Directive): void {
  for (const [, braced, bare] of args.join(' ').matchAll(VARIABLE)) {
    const name = braced ?? bare ?? '';
    if (VARIABLES.has(name) || name.startsWith('http_')) continue;
    const isReal = NOT_SIMULATED.includes(name) || /^(\d$|arg_|cookie_|ssl_|upstream_|sent_)/.test(name);
    throw new ConfigError(isReal ? `the "${name}" variable is not simulated` : `unknown "${name}" variable`, where);
  }
}

/** Literal text, and in turn with it the names of variables. */
const piecesOf = memoized((text) =>
  text.split(/\$(\{\w+\}|\w+)/).map((piece, index) => (index % 2 === 0 ? piece : piece.replace(/[{}]/g, ''))),
);

export function expand(text: Bytes, facts: Facts): Bytes {
  let room = LONGEST_EXPANSION;
  return piecesOf(text).reduce((expanded, piece, index) => {
    if (index % 2 === 0) return expanded + piece;
    const value = VARIABLES.get(piece)?.(facts) ?? headerOf(facts, piece.slice('http_'.length).replaceAll('_', '-'));
    const kept = value.slice(0, room);
    room -= kept.length;
    return expanded + kept;
  });
}
