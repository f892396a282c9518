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

export const LOOKING = ['ls -l /etc', 'cat /etc/hosts', 'grep root /etc/passwd', 'ps aux'];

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

/** Takes steps, by default from a mix of `ls`, `cat`, `grep` and `ps`, and collects the events of each. */
export function takeSteps(episode: Episode, count: number, lines: readonly string[] = LOOKING): void {
  for (let step = 0; step < count; step++) {
    const line = lines[step % lines.length] ?? '';
    episode.runLine(line);
    const ended = episode.drain().find((event) => event.type === 'step');
    if (ended?.status !== 0) throw new Error(`"${line}" failed in the benchmark`);
  }
}
