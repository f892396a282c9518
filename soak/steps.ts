// Random steps across all drills, in a thread with a memory cap, while this one watches for a hang.
import { parseArgs } from 'node:util';
import { Worker } from 'node:worker_threads';
import { DRILL_IDS } from '../src-main/engine/testing/drills.ts';
import type { Plan, RandomRun } from '../src-main/engine/testing/random-play.ts';

const EPISODE_STEPS = 400;
const HEAP_MIB = 1024;
/** In processor time, so that a busy machine does not look like a hang. */
const LONGEST_STEP_SECONDS = 30;

const { values } = parseArgs({
  options: {
    steps: { type: 'string', default: '1000000' },
    seed: { type: 'string', default: '1' },
    drill: { type: 'string' },
  },
});

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

const newWorker = (): Worker =>
  new Worker(new URL('steps-worker.ts', import.meta.url), { resourceLimits: { maxOldGenerationSizeMb: HEAP_MIB } });

let worker = newWorker();

function play(plan: Plan): Promise<RandomRun> {
  const { promise, resolve } = Promise.withResolvers<RandomRun>();
  let [line, steps, since] = ['(the start)', 0, cpuSeconds()];
  const abandon = (error: unknown): void => {
    void worker.removeAllListeners().terminate();
    worker = newWorker();
    resolve({ steps, digest: '', fault: { line, error: String(error) } });
  };
  const watch = setInterval(() => cpuSeconds() - since > LONGEST_STEP_SECONDS && abandon('It hangs.'), 1000);
  worker.removeAllListeners('message').removeAllListeners('error').on('error', abandon);
  worker.on('message', (message: string | RandomRun) => {
    if (typeof message === 'string') [line, steps, since] = [message, steps + 1, cpuSeconds()];
    else resolve(message);
  });
  worker.postMessage(plan);
  return promise.finally(() => clearInterval(watch));
}

const totals = { steps: 0, episodes: 0, faults: 0 };
const drills = values.drill ? [values.drill] : DRILL_IDS;
const report = (): void =>
  console.log(
    `${totals.steps} steps in ${totals.episodes} episodes of ${drills.length} drills: ${totals.faults} faults, ` +
      `${Math.round(cpuSeconds())} s of processor time, at most ${Math.round(process.resourceUsage().maxRSS / 1024)} MiB resident`,
  );

for (let seed = Number(values.seed); totals.steps < Number(values.steps); seed++) {
  for (const drill of drills) {
    const { steps, fault } = await play({ drill, seed, steps: EPISODE_STEPS });
    totals.steps += steps;
    totals.episodes++;
    if (fault) {
      totals.faults++;
      console.log(`FAULT at step ${steps}: ${JSON.stringify(fault.line)}\n${fault.error}`);
      console.log(`Again: npm run soak steps -- --drill ${drill} --seed ${seed} --steps 1\n`);
    }
    if (totals.episodes % 20 === 0) report();
    if (totals.steps >= Number(values.steps)) break;
  }
}
report();
await worker.terminate();
process.exitCode = totals.faults > 0 ? 1 : 0;
