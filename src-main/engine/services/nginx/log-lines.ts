import type { Bytes } from '../../text/bytes.ts';
import { memoized, memoizedByParts } from '../../text/memoized.ts';
import { Dice } from '../../world/chance.ts';
import { type LineTable, lineTable, STAMP } from '../../world/files/burst.ts';
import { cachedTable } from '../logs.ts';
import type { Arrival } from '../traffic/http.ts';
import type { Clients } from './clients.ts';

export const ERROR_STAMP = '%Y/%m/%d %T';
const ACCESS_STAMP = '%d/%b/%Y:%T +0000';
const VARIANTS = 97;

const BROWSERS = [
  'Mozilla/5.0 (Windows NT 10.0; Win64; x64) Chrome/134.0',
  'Mozilla/5.0 (iPhone; CPU iPhone OS 18_3 like Mac OS X) Safari/604.1',
  'Mozilla/5.0 (Linux; Android 15) Chrome/134.0 Mobile',
  'Mozilla/5.0 (X11; Linux x86_64; rv:136.0) Firefox/136.0',
  'ShopApp/5.12 (Android)',
];

interface Visitor {
  address: string;
  agent: Bytes;
  connection: number;
}

/** What a client sent could hold the template's own markers, so nginx's escaping is applied to it. */
const escaped = memoized(
  (text): Bytes =>
    text.replace(/[^ !#-[\]-~]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`),
);

/** Requests, and whom nginx takes them to be from. */
interface Logged {
  arrival: Arrival;
  clients: Clients;
}

type Line = (visitor: Visitor) => Bytes;

/** A crowd's lines come from a table of made-up visitors; a single request is logged as it was sent. */
const tableOf = memoizedByParts((line: Line, stamp: string, clients: Clients, agent: Bytes, isCrowd: boolean) => {
  const own = line({ address: clients.addresses[0] ?? '', agent: escaped(agent), connection: 1 });
  if (!isCrowd) return lineTable(stamp, [own]);
  return cachedTable(clients.key + own, stamp, () => {
    const dice = new Dice(0, own);
    return Array.from({ length: VARIANTS }, () =>
      line({
        address: dice.pick(clients.addresses),
        agent: dice.pick(BROWSERS),
        connection: dice.between(10_000, 99_999),
      }),
    );
  });
});

function tableFor({ arrival: { request }, clients }: Logged, stamp: string, line: Line): LineTable {
  return tableOf(line, stamp, clients, request.headers.get('user-agent') ?? '-', request.windowMs !== 0);
}

const requestLine = memoizedByParts((method: string, path: Bytes) => escaped(`${method} ${path} HTTP/1.1`));

const accessLine = memoizedByParts(
  (asked: Bytes, status: number, bytes: number, referer: Bytes): Line =>
    ({ address, agent }) =>
      `${address} - - [${STAMP}] "${asked}" ${status} ${bytes} "${escaped(referer)}" "${agent}"\n`,
);

export function accessLines(logged: Logged, status: number, bytes: number): LineTable {
  const { method, path, headers } = logged.arrival.request;
  const line = accessLine(requestLine(method, path), status, bytes, headers.get('referer') ?? '-');
  return tableFor(logged, ACCESS_STAMP, line);
}

const errorLine = memoizedByParts(
  (pid: number, problem: Bytes, server: Bytes, asked: Bytes, host: Bytes, upstream: Bytes | undefined): Line => {
    const via = upstream ? `, upstream: "${escaped(upstream)}"` : '';
    const context = `server: ${escaped(server)}, request: "${asked}"${via}, host: "${escaped(host)}"`;
    const printable = problem.replace(/[^ -~]/g, escaped);
    // A failed connect() is an error only if the reason lies at the other end.
    const level = problem.includes('(99: ') ? 'crit' : 'error';
    return ({ address, connection }) =>
      `${STAMP} [${level}] ${pid}#${pid}: *${connection} ${printable}, client: ${address}, ${context}\n`;
  },
);

export function errorLines(logged: Logged, pid: number, problem: Bytes, server: Bytes, upstream?: Bytes): LineTable {
  const { method, path, headers } = logged.arrival.request;
  const line = errorLine(pid, problem, server, requestLine(method, path), headers.get('host') ?? '', upstream);
  return tableFor(logged, ERROR_STAMP, line);
}
