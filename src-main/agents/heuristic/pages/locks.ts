import type { Steps, Symptom } from '../page.ts';
import type { Situation } from '../situation.ts';

const SUSPECT = { component: 'postgres', cause: 'lock' } as const;
const WAITS = 'select pid, state, pg_blocking_pids(pid) from pg_stat_activity where xact_start is not null';

function* unblock(situation: Situation, host: string): Steps {
  const sessions = yield* situation.look(
    situation.psql(host, WAITS),
    'The database runs but is slow, so see who waits for whom.',
  );
  const idle = [...sessions.matchAll(/^(\d+)\|idle in transaction\|\{\}/gm)].map(([, pid]) => pid);
  const blocker = idle.find((pid) => new RegExp(`[{,]${pid}[,}]`).test(sessions));
  if (blocker)
    yield* situation.fix({
      run: situation.psql(host, `select pg_terminate_backend(${blocker})`),
      why: `Session ${blocker} does nothing, and holds the lock that the others wait for, so end it.`,
      diagnosis: SUSPECT,
      settles: 15,
    });
}

/** PostgreSQL is up and unwell: look for an idle transaction at the head of a queue for a lock. */
export function locks(situation: Situation): Symptom[] {
  const database = situation.service('postgres');
  if (database?.status !== 'degraded') return [];
  return [
    {
      seen: 'postgres is up, but its queries fail or wait',
      request: 'look for a session that blocks the others',
      owner: 'dataops',
      suspect: SUSPECT,
      treat: () => unblock(situation, database.host),
    },
  ];
}
