import type { Bytes } from '../../text/bytes.ts';
import { Dice } from '../../world/chance.ts';
import { type LineTable, lineTable, STAMP } from '../../world/files/burst.ts';
import type { Arrival } from '../http.ts';
import { cachedTable } from '../logs.ts';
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
const escaped = (text: Bytes): Bytes =>
  text.replace(/[^ !#-[\]-~]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`);

/** Requests, and whom nginx takes them to be from. */
interface Logged {
  arrival: Arrival;
  clients: Clients;
}

/** A crowd's lines come from a table of made-up visitors; a single request is logged as it was sent. */
function tableFor(
  { arrival: { request }, clients }: Logged,
  stamp: string,
  line: (visitor: Visitor) => Bytes,
): LineTable {
  const agent = escaped(request.headers.get('user-agent') ?? '-');
  const own = line({ address: clients.addresses[0] ?? '', agent, connection: 1 });
  if (request.windowMs === 0) return lineTable(stamp, [own]);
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
}

const requestLine = ({ request }: Arrival): Bytes => escaped(`${request.method} ${request.path} HTTP/1.1`);

export function accessLines(logged: Logged, status: number, bytes: number): LineTable {
  const asked = requestLine(logged.arrival);
  const referer = escaped(logged.arrival.request.headers.get('referer') ?? '-');
  return tableFor(
    logged,
    ACCESS_STAMP,
    ({ address, agent }) => `${address} - - [${STAMP}] "${asked}" ${status} ${bytes} "${referer}" "${agent}"\n`,
  );
}

export function errorLines(logged: Logged, pid: number, problem: Bytes, server: Bytes, upstream?: Bytes): LineTable {
  const { arrival } = logged;
  const via = upstream ? `, upstream: "${escaped(upstream)}"` : '';
  const context = `server: ${escaped(server)}, request: "${requestLine(arrival)}"${via}, host: "${escaped(arrival.request.headers.get('host') ?? '')}"`;
  const printable = problem.replace(/[^ -~]/g, escaped);
  return tableFor(
    logged,
    ERROR_STAMP,
    ({ address, connection }) =>
      `${STAMP} [error] ${pid}#${pid}: *${connection} ${printable}, client: ${address}, ${context}\n`,
  );
}
