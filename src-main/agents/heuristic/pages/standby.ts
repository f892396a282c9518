import type { Steps, Symptom } from '../page.ts';
import type { Situation } from '../situation.ts';

const SUSPECT = { component: 'replica', cause: 'replication' } as const;

function* resume(situation: Situation, host: string): Steps {
  const isPaused = yield* situation.look(
    situation.psql(host, 'select pg_is_wal_replay_paused()'),
    'See whether its replay was paused.',
  );
  if (isPaused.trim() === 't')
    yield* situation.fix({
      run: situation.psql(host, 'select pg_wal_replay_resume()'),
      why: 'Replay is paused, so let it go on.',
      diagnosis: SUSPECT,
      settles: 20,
    });
}

/** The standby is unwell while its primary is not. Rebuilding one is left to a person. */
export function standby(situation: Situation): Symptom[] {
  const replica = situation.service(SUSPECT.component);
  if (replica?.status !== 'degraded' || situation.service('postgres')?.status !== 'healthy') return [];
  return [
    {
      seen: 'the standby is up, but unwell',
      request: 'see whether it replays',
      owner: 'dataops',
      suspect: SUSPECT,
      treat: () => resume(situation, replica.host),
    },
  ];
}
