import type { Bytes } from '../../text/bytes.ts';
import { strftime } from '../../text/time.ts';
import { ID, STAMP } from '../../world/files/burst.ts';
import type { Request } from '../http.ts';
import { cachedTable, printable, writeLines, writeLog } from '../logs.ts';
import type { Placed } from '../service.ts';

const STAMP_FORMAT = '%FT%T.%3NZ';
/** The logger samples a message that repeats. */
const ALIKE_ERRORS_PER_SECOND = 1;

export type Level = 'info' | 'warn' | 'error';
type Logger = Placed & { name: string };

export const accessLog = (service: string): Bytes => `/var/log/${service}/access.log`;
export const errorLog = (service: string): Bytes => `/var/log/${service}/error.log`;

const jsonLine = (timestamp: Bytes, level: Level, service: string, message: Bytes, more = ''): Bytes =>
  `{"timestamp":"${timestamp}","level":"${level}","service":"${service}","message":${JSON.stringify(printable(message))}${more}}\n`;

export function logEvent(self: Logger, level: Level, message: Bytes): void {
  writeLog(self, errorLog(self.name), jsonLine(strftime(STAMP_FORMAT, self.world.now), level, self.name, message));
}

/** Logs something that goes on, once in each `periodMs`. Call it from `tick`. */
export function logEvery(self: Logger, periodMs: number, level: Level, message: Bytes): void {
  const { now, tickedAt } = self.world;
  if (Math.floor(now / periodMs) > Math.floor(tickedAt / periodMs)) logEvent(self, level, message);
}

export function logRequests(self: Logger, request: Request, count: number, status: number, ms: number): void {
  const step = ms < 100 ? 5 : 100;
  const typicalMs = Math.ceil(ms / step) * step;
  const line = `${request.method} ${request.path} ${status}`;
  const table = cachedTable(`${line} ${typicalMs}`, STAMP_FORMAT, () =>
    [0.9, 1.1, 0.7, 1, 1.3, 0.8, 1].map(
      (share) => `${STAMP} ${printable(line)} ${Math.ceil(typicalMs * share)}ms ${ID}\n`,
    ),
  );
  writeLines(self, accessLog(self.name), table, count, request.windowMs);
}

export function logFailures(self: Logger, request: Request, count: number, message: Bytes): void {
  const route = printable(`${request.method} ${request.path}`);
  const table = cachedTable(`${self.name} ${route} ${message}`, STAMP_FORMAT, () => [
    jsonLine(STAMP, 'error', self.name, message, `,"route":${JSON.stringify(route)},"request_id":"${ID}"`),
  ]);
  const sampled = Math.min(count, Math.max(1, (request.windowMs * ALIKE_ERRORS_PER_SECOND) / 1000));
  writeLines(self, errorLog(self.name), table, Math.ceil(sampled), request.windowMs);
}
