import type { Bytes } from '../../text/bytes.ts';
import { memoized, memoizedByParts } from '../../text/memoized.ts';
import { strftime } from '../../text/time.ts';
import { isNewPeriod } from '../../world/clock.ts';
import { ID, lineTable, STAMP } from '../../world/files/burst.ts';
import { printable, writeLines, writeLog } from '../logs.ts';
import type { Placed } from '../service.ts';
import type { Request } from '../traffic/http.ts';

const STAMP_FORMAT = '%FT%T.%3NZ';
/** The logger samples a message that repeats. */
const ALIKE_ERRORS_PER_SECOND = 1;

export type Level = 'info' | 'warn' | 'error';
type Logger = Placed & { name: string };

export const accessLog = memoized((service): Bytes => `/var/log/${service}/access.log`);
export const errorLog = memoized((service): Bytes => `/var/log/${service}/error.log`);

const jsonLine = (timestamp: Bytes, level: Level, service: string, message: Bytes, more = ''): Bytes =>
  `{"timestamp":"${timestamp}","level":"${level}","service":"${service}","message":${JSON.stringify(printable(message))}${more}}\n`;

export function logEvent(self: Logger, level: Level, message: Bytes): void {
  writeLog(self, errorLog(self.name), jsonLine(strftime(STAMP_FORMAT, self.world.now), level, self.name, message));
}

/** Logs something that goes on, once in each `periodMs`. Call it from `tick`. */
export function logEvery(self: Logger, periodMs: number, level: Level, message: Bytes): void {
  if (isNewPeriod(self.world, periodMs)) logEvent(self, level, message);
}

const requestLines = memoizedByParts((method: string, path: Bytes, status: number, typicalMs: number) => {
  const line = printable(`${method} ${path} ${status}`);
  const shares = [0.9, 1.1, 0.7, 1, 1.3, 0.8, 1];
  return lineTable(
    STAMP_FORMAT,
    shares.map((share) => `${STAMP} ${line} ${Math.ceil(typicalMs * share)}ms ${ID}\n`),
  );
});

export function logRequests(self: Logger, request: Request, count: number, status: number, ms: number): void {
  const step = ms < 100 ? 5 : 100;
  const table = requestLines(request.method, request.path, status, Math.ceil(ms / step) * step);
  writeLines(self, accessLog(self.name), table, count, request.windowMs);
}

const failureLines = memoizedByParts((service: string, method: string, path: Bytes, message: Bytes) => {
  const route = JSON.stringify(printable(`${method} ${path}`));
  return lineTable(STAMP_FORMAT, [
    jsonLine(STAMP, 'error', service, message, `,"route":${route},"request_id":"${ID}"`),
  ]);
});

export function logFailures(self: Logger, request: Request, count: number, message: Bytes): void {
  const table = failureLines(self.name, request.method, request.path, message);
  const sampled = Math.min(count, Math.max(1, (request.windowMs * ALIKE_ERRORS_PER_SECOND) / 1000));
  writeLines(self, errorLog(self.name), table, Math.ceil(sampled), request.windowMs);
}
