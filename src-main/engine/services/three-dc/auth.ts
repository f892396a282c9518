import { KIB } from '../../text/sizes.ts';
import { MINUTE } from '../../text/time.ts';
import { useCache } from '../redis/clients.ts';
import type { KeyFamily } from '../redis/families.ts';
import { logEvery } from '../shop/log.ts';
import { defineRole, unavailable } from '../shop/role.ts';
import { ADDRESS, type Address, SWITCH } from '../shop/settings.ts';

const SESSIONS: KeyFamily = { prefix: 'session:', population: 400, valueBytes: 256, ttlSeconds: 0 };
export const RETRY_RECORDS: KeyFamily = { prefix: 'retry:', population: 1e8, valueBytes: 32 * KIB, ttlSeconds: 0 };

const cacheAt = ({ name, port }: Address): { host: string; port: number } => ({ host: name, port });

/** Keeps one datacenter's sessions in its Redis, and tells the other datacenter of each login. */
export const auth = defineRole({
  name: 'auth',
  calls: ['peer'],
  settings: { redis_address: ADDRESS, keep_retry_records: SWITCH },
  start: () => ({ untold: 0, loginError: '' }),
  routes: {
    'GET /verify': {
      cpuMs: 2,
      handle(self, flow) {
        const { ms, hitShare, error } = useCache(
          self,
          cacheAt(self.config.redis_address),
          'lookup',
          flow.alive,
          SESSIONS,
        );
        flow.ms += ms;
        flow.fail(error ? unavailable(error) : undefined);
        flow.fail({ status: 401, message: 'no such session; sign in again' }, flow.share(1 - hitShare, 'signed out'));
        return { valid: true };
      },
    },
    'POST /login': {
      cpuMs: 80,
      handle(self, flow) {
        const { ms, error } = useCache(self, cacheAt(self.config.redis_address), 'store', flow.alive, SESSIONS);
        flow.ms += ms;
        flow.fail(error ? unavailable(error) : undefined);
        self.state.loginError = error ?? '';
        self.state.untold += flow.alive;
        return { token: 'issued' };
      },
    },
    'POST /seen': { cpuMs: 1, handle: () => ({ noted: true }) },
  },
  tick(self, { errand }) {
    const { config, state } = self;
    if (state.untold === 0) return;
    const flow = errand(state.untold);
    flow.call('peer', 'POST /seen');
    const tries = (state.untold - flow.alive) * (1 + config.retries);
    state.untold = 0;
    if (tries === 0) return;
    const kept = config.keep_retry_records ? `; keeping each try under ${RETRY_RECORDS.prefix}*` : '';
    logEvery(self, MINUTE / 2, 'warn', `could not pass logins on: ${flow.failed[0]?.message}${kept}`);
    if (config.keep_retry_records) useCache(self, cacheAt(config.redis_address), 'store', tries, RETRY_RECORDS);
  },
  problem: ({ state }) => (state.loginError ? unavailable(state.loginError) : undefined),
});
