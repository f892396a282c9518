import { MINUTE, SECOND } from '../../text/time.ts';
import { type DatabaseResult, type DatabaseWork, queryDatabase } from '../postgres/clients.ts';
import type { App } from './state.ts';

/** Half of those who look at their orders want one that they placed a moment ago, at some time in this span. */
const NEW_ORDER_SHARE = 0.5;
const NEW_ORDER_MS = { from: 15 * SECOND, to: 5 * MINUTE };

function missingShare(lagMs: number): number {
  const { from, to } = NEW_ORDER_MS;
  return NEW_ORDER_SHARE * Math.max(0, Math.min(1, (lagMs - from) / (to - from)));
}

/** Order history is read from `database.replica_host`, if that is set. All else goes to the primary. */
export function askDatabase(self: App, work: DatabaseWork): DatabaseResult {
  const { config, state, build } = self.daemon;
  const { findsOrdersBy, leakedConnectionShare } = self.world.builds.get(build) ?? {};
  const isHistory = work.table === 'orders' && !work.writes;
  const login = {
    host: (isHistory && config['database.replica_host']) || config['database.host'],
    port: config['database.port'],
    database: config['database.name'],
    user: config['database.user'],
    password: config['database.password'],
    poolSize: config['database.pool_size'],
  };
  const result = queryDatabase(self, login, {
    ...work,
    by: isHistory ? findsOrdersBy : undefined,
    leakShare: work.writes ? leakedConnectionShare : 0,
  });
  if (login.host === config['database.host']) {
    if (result.disconnected) state.databaseError = result.error ?? null;
    return result;
  }
  const failedShare = result.error ? 0 : missingShare(result.lagMs ?? 0);
  return failedShare > 0 ? { ...result, failedShare, error: `order in session not found on ${login.host}` } : result;
}
