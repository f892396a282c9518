import { solutionOf } from '#engine/drills/solution.ts';
import { Episode } from '#engine/episode.ts';
import { whatIfOf } from '#engine/what-if/what-if.ts';
import { DRILLS, LOOKING, scenarioOf } from '../episodes.ts';
import type { Measure } from '../figure.ts';
import { cpuMs, warmMedian } from '../timing.ts';

const STEPS = 50;
const CHANGES = ['cp /etc/hosts /tmp/hosts.bak', 'echo seen >> ~/notes', 'sudo touch /etc/hosts', 'rm /tmp/hosts.bak'];

/** Every tenth step changes something, and the reference solution comes last. */
function scriptEndingIn(solution: readonly string[]): string[] {
  const looking = Array.from({ length: STEPS - solution.length }, (_, step) =>
    step % 10 === 5 ? CHANGES[Math.floor(step / 10) % CHANGES.length] : LOOKING[step % LOOKING.length],
  );
  return [...looking.map((line) => line ?? ''), ...solution];
}

export const measure: Measure = () =>
  Object.entries(DRILLS).map(([fleet, id]) => {
    const scenario = scenarioOf(id);
    const { drill, world } = scenario;
    const lines = scriptEndingIn(solutionOf(scenario).map(({ command }) => command));
    const episode = Episode.scripted(scenario, lines);
    episode.finish();
    const log = episode.drain().filter((event) => event.type !== 'overflow');
    const terms = { mode: 'practice', attended: false, root: false, actor: 'bench' } as const;
    const simulate = (): number => {
      const whatIf = whatIfOf({ drill, fleet: world.fleet, seed: world.seed, ...terms }, log);
      if (whatIf.state !== 'computed') throw new Error(whatIf.reason);
      return whatIf.steps.length;
    };
    const what = `What-if of ${STEPS} steps with ${simulate()} changes on ${fleet}`;
    return { what, value: warmMedian(3, () => cpuMs(simulate)), unit: 'ms', target: { atMost: 1000 } };
  });
