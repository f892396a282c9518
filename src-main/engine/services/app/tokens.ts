import { MINUTE, SECOND } from '../../text/time.ts';
import { portion, type Request } from '../traffic/http.ts';
import type { App } from './state.ts';

/** Customers' tokens are issued outside the fleet, by the true time, and are of every age up to this. */
const TOKEN_LIFE_MS = 5 * MINUTE;

/** How many of these customers carry a token that this host's clock makes too young or too old, if any do. */
export function refusedTokens(
  { world, host, daemon }: App,
  { count, path }: Request,
): { count: number; error: string } | undefined {
  const { clockErrorMs } = host;
  const excessMs = Math.abs(clockErrorMs) - daemon.config['auth.leeway_seconds'] * SECOND;
  if (excessMs <= 0) return undefined;
  return {
    count: portion(world, count, excessMs / TOKEN_LIFE_MS, `tokens ${path}`),
    error: clockErrorMs < 0 ? 'invalid token: not valid yet (nbf)' : 'invalid token: expired (exp)',
  };
}
