import { HOUR } from '../../text/time.ts';
import { isError, pathOnly, portion, type Request, type Send } from '../traffic/http.ts';
import { flagShare } from './flags.ts';
import { logEvent } from './log.ts';
import type { App } from './state.ts';

export const RECOMMENDATIONS_FLAG = 'recommendations';
const SLOW_CALL_MS = 1000;

/**
 * How long a product page waits, on average, for its "you may also like" row. The page does without the row if the
 * call fails, but its worker is taken until then.
 */
export function recommendationsMs(self: App, request: Request, accepted: number, send: Send): number {
  const { world, host, daemon } = self;
  const {
    'recommendations.host': name,
    'recommendations.port': port,
    'recommendations.timeout_ms': limit,
  } = daemon.config;
  if (name === '' || pathOnly(request) !== '/api/products') return 0;
  const pages = Math.max(1, accepted);
  const count = portion(world, pages, flagShare(self, RECOMMENDATIONS_FLAG), 'recommendations');
  if (count === 0) return 0;
  const replies = send(
    world,
    host,
    { name, port, tls: false, timeoutMs: limit || HOUR },
    { ...request, path: '/similar', count },
  );
  let totalMs = 0;
  for (const reply of replies) {
    totalMs += reply.count * reply.ms;
    const call = `[recommendations] GET http://${name}:${port}/similar`;
    const ms = Math.round(reply.ms);
    if (isError(reply))
      logEvent(self, daemon.config, 'warn', `${call} failed after ${ms}ms; page sent without the row`);
    else if (ms > SLOW_CALL_MS) logEvent(self, daemon.config, 'warn', `${call} took ${ms}ms`);
  }
  return totalMs / pages;
}
