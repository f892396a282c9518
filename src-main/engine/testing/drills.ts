import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { type LiveEvent, stepsOf } from '#shared/events.ts';
import { parseDrill } from '../drills/drill.ts';
import { buildScenario, type Scenario } from '../drills/scenario.ts';
import { Episode, type EpisodeSetup } from '../episode.ts';
import { fleetNamed, resource } from './sandbox.ts';

const PATHS = new Map(
  readdirSync(new URL('../../../resources/drills', import.meta.url), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.yaml'))
    .map((path) => [basename(path, '.yaml'), path]),
);

export const DRILL_IDS = [...PATHS.keys()];

export const drillNamed = (id: string) => parseDrill(resource(`drills/${PATHS.get(id)}`), `${id}.yaml`);

const scenarios = new Map<string, Scenario>();

/** An episode played line by line, as a script would. */
export function start(id: string, overrides: Partial<EpisodeSetup> = {}) {
  const setup: EpisodeSetup = {
    drill: drillNamed(id),
    fleet: fleetNamed((overrides.drill ?? drillNamed(id)).fleet),
    seed: 1,
    mode: 'practice',
    attended: false,
    root: false,
    actor: 'test',
    ...overrides,
  };
  const key = `${id} ${setup.seed}`;
  const scenario = scenarios.get(key) ?? buildScenario(setup.drill, setup.fleet, setup.seed);
  scenarios.set(key, scenario);
  const episode = new Episode(setup, scenario);
  const events: LiveEvent[] = [];
  const log = () => {
    events.push(...episode.drain());
    return events;
  };
  /** Runs the lines, and gives the last one's step. */
  const run = (...lines: string[]) => {
    for (const line of lines) episode.runLine(line);
    return stepsOf(log()).at(-1);
  };
  const finish = () => {
    episode.finish();
    return episode.scorecard;
  };
  return { episode, run, finish, log };
}

export function scoreOf(id: string, lines: string[], overrides: Partial<EpisodeSetup> = {}) {
  const { run, finish } = start(id, overrides);
  run(...lines);
  return finish();
}
