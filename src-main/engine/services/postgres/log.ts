import { type Bytes, linesOf } from '../../text/bytes.ts';
import { strftime } from '../../text/time.ts';
import { writeLog } from '../logs.ts';
import type { Placed } from '../service.ts';
import { SERVER_LOG } from './config.ts';

/** Writes each line with Debian's prefix, as the postmaster or as a client's backend. */
export function logServer(placed: Placed, message: Bytes, from?: { pid: number; user: Bytes; database: Bytes }): void {
  const who = from ? `[${from.pid}] ${from.user}@${from.database || '[unknown]'}` : `[${placed.process.pid}]`;
  const prefix = `${strftime('%F %T.%3N UTC', placed.world.now)} ${who} `;
  const lines = linesOf(message).map((line) => `${/^[A-Z]+: {2}/.test(line) ? prefix : '\t'}${line}\n`);
  writeLog(placed, SERVER_LOG, lines.join(''));
}
