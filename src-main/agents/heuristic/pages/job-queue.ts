import type { Steps } from '../page.ts';
import type { Situation } from '../situation.ts';

/** Jobs a second that the worker can bear. */
const SAFE_RATE = 40;
const CAUGHT_UP = 50;
const DEEP = 400;

function* queueState(situation: Situation): Steps<{ depth: number; isPaused: boolean } | undefined> {
  const [state] = yield* situation.find(
    'queue',
    () => true,
    'queue status',
    'See how many jobs wait, and whether they are being delivered.',
  );
  return state;
}

/** A worker that starts takes every waiting job at once, and a deep queue kills it again. */
export function* holdBacklog(situation: Situation, service: string): Steps {
  if (service !== 'worker') return;
  const state = yield* queueState(situation);
  if (state && state.depth > DEEP && !state.isPaused)
    yield* situation.fix({
      run: 'queue pause',
      why: `${state.depth} jobs would reach the worker all at once, so hold them back first.`,
    });
}

/** A drain made no headway: set aside a job that the worker cannot read. */
function* setAsidePoison(situation: Situation, component: string): Steps {
  const log = yield* situation.look(
    'tail -n 200 /var/log/worker/error.log | grep -F .json | tail -n 1',
    'The queue does not move, so ask the worker why.',
  );
  const [, job] = /([\w-]+\.json): cannot decode/.exec(log) ?? [];
  if (job)
    yield* situation.fix({
      run: `sudo mv /data/queue/${job} /data/queue-dead/`,
      why: `Every job waits behind ${job}. Among the dead letters it is kept, and blocks nothing.`,
      diagnosis: { component, cause: 'bad-data' },
      settles: 6,
    });
}

/** Jobs pile up: work them off at a bearable rate, and then deliver as usual. */
export function* workOff(situation: Situation, component: string): Steps {
  const state = yield* queueState(situation);
  if (!state) return;
  if (situation.notebook.lastRun(/^queue drain/)?.status) yield* setAsidePoison(situation, component);
  const wasLeftPaused = state.isPaused && !situation.hasRun(/^queue pause/);
  const diagnosis = { component, cause: wasLeftPaused ? 'stopped' : 'overload' } as const;
  if (state.depth >= CAUGHT_UP)
    yield* situation.fix({
      run: `queue drain rate=${SAFE_RATE} && queue resume`,
      why: `Hand the ${state.depth} jobs over at a rate that the worker can bear, and only then deliver as usual.`,
      diagnosis,
    });
  else if (state.isPaused)
    yield* situation.fix({ run: 'queue resume', why: 'Few jobs wait, so delivery can simply go on.', diagnosis });
}
