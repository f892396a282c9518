import { buildScenario, type Scenario } from '#engine/drills/scenario.ts';
import { Episode } from '#engine/episode.ts';
import { Library } from '../src-main/api/library.ts';

export const library = new Library();

/** An outage on each fleet. */
export const DRILLS = {
  'single-host': 'nginx_misconfiguration',
  'three-dc': 'partition_basic',
  shop: 'warmup_auth_crash',
} as const;

const LINES = ['ls -l /etc', 'cat /etc/hosts', 'grep root /etc/passwd', 'ps aux'];

export function scenarioOf(id: string, seed = 1): Scenario {
  const drill = library.drill(id);
  return buildScenario(drill, library.fleet(drill.fleet), seed);
}

/** An episode on an agent's terms, at its first prompt. */
export function startEpisode(scenario: Scenario): Episode {
  const { drill, world } = scenario;
  const terms = { mode: 'exam', attended: false, root: false, actor: 'bench', maxSteps: 2000 } as const;
  const episode = new Episode({ drill, fleet: world.fleet, seed: world.seed, ...terms }, scenario);
  episode.drain();
  return episode;
}

/** Takes steps from a mix of `ls`, `cat`, `grep` and `ps`, and collects the events of each. */
export function takeSteps(episode: Episode, count: number): void {
  for (let step = 0; step < count; step++) {
    episode.runLine(LINES[step % LINES.length] ?? '');
    const failed = episode.drain().find((event) => event.type === 'step' && event.status !== 0);
    if (failed) throw new Error(`a step of the benchmark failed: ${JSON.stringify(failed)}`);
  }
}
