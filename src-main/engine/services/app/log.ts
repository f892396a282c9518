import type { Bytes } from '../../text/bytes.ts';
import { memoizedByParts } from '../../text/memoized.ts';
import { strftime } from '../../text/time.ts';
import { Dice } from '../../world/chance.ts';
import { timeOn } from '../../world/clock.ts';
import { ID, type LineTable, lineTable, STAMP } from '../../world/files/burst.ts';
import { cachedTable, printable, writeLines, writeLog } from '../logs.ts';
import { type Placed, report } from '../service.ts';
import type { Request } from '../traffic/http.ts';
import { type AppConfig, LEVELS, type Level } from './config.ts';
import type { App } from './state.ts';

const STAMP_FORMAT = '%FT%T.%3NZ';
const VARIANTS = 31;
/** How many lines the debug level adds for each request. */
const DEBUG_LINES_PER_REQUEST = 60;

const label = (level: Level): string => level.toUpperCase().padEnd(5);
const isLogged = (config: AppConfig, level: Level): boolean =>
  LEVELS.indexOf(level) >= LEVELS.indexOf(config['log.level'] as Level);

/** False means that the disk is full. */
export function logEvent(placed: Placed, config: AppConfig, level: Level, message: Bytes): boolean {
  const line = `${strftime(STAMP_FORMAT, timeOn(placed.world, placed.host))} ${label(level)} ${message}\n`;
  return !isLogged(config, level) || writeLog(placed, config['log.file'], line);
}

/** With its own log unwritable, the app can only complain to the journal. */
export function noteLogHealth(self: App, written: boolean): void {
  const { config, state } = self.daemon;
  if (!written && !state.logFailing) {
    report(
      self,
      `error: write ${config['log.file']}: No space left on device; refusing requests that need an audit record`,
      { priority: 'err' },
    );
  }
  state.logFailing = !written;
}

export function debugLines(): LineTable {
  return cachedTable('app debug', STAMP_FORMAT, () => {
    const dice = new Dice(0, 'debug');
    const details = [
      (): Bytes =>
        `[db] exec "SELECT id, name, price_cents, stock FROM products WHERE category_id = $1 ORDER BY rank LIMIT 48" args=[${dice.between(1, 60)}] rows=48`,
      (): Bytes =>
        `[cache] GET product:${dice.between(1000, 9999)} hit=true bytes=${dice.between(600, 4000)} ttl=${dice.between(10, 299)}`,
      (): Bytes => `[pool] checkout conn=${dice.between(1, 8)} idle=${dice.between(2, 7)} waiting=0`,
      (): Bytes =>
        `[http] headers accept="application/json" accept-encoding="gzip, br" x-forwarded-proto="https" x-trace="${dice.hex(32)}"`,
    ];
    return Array.from({ length: VARIANTS }, () => `${STAMP} DEBUG ${dice.pick(details)()} req=${ID}\n`);
  });
}

export function reconnectLines(problem: string): LineTable {
  const trace = [
    'Pool.connect (src/db/pool.rs:88)',
    'Pool.refill (src/db/pool.rs:141)',
    'Pool.supervise (src/db/pool.rs:203)',
    'Runtime.spawn (src/rt/task.rs:57)',
  ];
  const lines = [
    `${STAMP} ERROR [db] reconnect failed, retrying in 0ms: ${printable(problem)}`,
    ...trace.map((frame) => `    at ${frame}`),
    '',
  ];
  return cachedTable(`app reconnect ${problem}`, STAMP_FORMAT, () => [lines.join('\n')]);
}

const typical = (ms: number): number => Number(ms.toPrecision(ms < 100 ? 1 : 2));

const requestLines = memoizedByParts(
  (level: Level, method: string, path: Bytes, status: number, typicalMs: number, error: string | undefined) => {
    const head = `${STAMP} ${label(level)} [http] ${printable(`${method} ${path}`)} ${status}`;
    const tail = error ? ` error="${printable(error)}"` : '';
    const dice = new Dice(0, head);
    const line = (): Bytes => `${head} ${Math.ceil(typicalMs * (0.7 + 0.6 * dice.fraction()))}ms req=${ID}${tail}\n`;
    return lineTable(STAMP_FORMAT, Array.from({ length: VARIANTS }, line));
  },
);

/** Logs `count` requests that ended alike. False means that the disk is full. */
export function logRequests(
  self: App,
  request: Request,
  count: number,
  status: number,
  ms: number,
  error?: string,
): boolean {
  const { config } = self.daemon;
  const path = config['log.file'];
  const level = status >= 500 ? 'error' : 'info';
  if (isLogged(config, 'debug'))
    writeLines(self, path, debugLines(), count * DEBUG_LINES_PER_REQUEST, request.windowMs);
  if (!isLogged(config, level)) return true;
  const table = requestLines(level, request.method, request.path, status, typical(ms), error);
  return writeLines(self, path, table, count, request.windowMs);
}
