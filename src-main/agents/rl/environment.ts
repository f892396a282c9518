import type { Drill } from '#engine/drills/drill.ts';
import { buildScenario, type Scenario } from '#engine/drills/scenario.ts';
import { Episode } from '#engine/episode.ts';
import type { Fleet } from '#engine/fleets/fleet.ts';
import type { Scorecard } from '#shared/scorecard.ts';
import { SeatView } from '../seat-view.ts';
import { Interpreter } from './interpreter.ts';
import type { Situation, Task } from './learning/task.ts';

/** A scenario takes longer to build than to play, and about a megabyte to keep. */
const KEPT_SCENARIOS = 400;

/** One episode of a drill as a learner meets it, on the `shaped` reward. Nothing of it is stored. */
export class DrillTask implements Task {
  situation: Situation | undefined;
  readonly #episode: Episode;
  readonly #view: SeatView;
  readonly #interpreter = new Interpreter();

  constructor(scenario: Scenario) {
    const { drill, world } = scenario;
    const terms = { mode: 'exam', attended: false, root: false, actor: 'learner' } as const;
    this.#episode = new Episode({ drill, fleet: world.fleet, seed: world.seed, ...terms }, scenario);
    this.#view = new SeatView(this.#episode.briefing, 'solo');
    this.#look();
  }

  get scorecard(): Scorecard | null {
    return this.#episode.scorecard;
  }

  take(action: number): number {
    const before = this.#episode.progress;
    this.#episode.runLine(this.#interpreter.take(action).command);
    this.#look();
    return this.#episode.progress - before;
  }

  #look(): void {
    this.#view.see(this.#episode.drain());
    const observation = this.scorecard ? undefined : this.#view.observe();
    this.situation = observation && this.#interpreter.situationOf(observation);
    if (!this.situation) this.#episode.finish();
  }
}

/** Starts episodes, and builds each drill's scenario on a seed only once. */
export class Environment {
  readonly #find: (name: string, seed: number) => { drill: Drill; fleet: Fleet };
  readonly #scenarios = new Map<string, Scenario>();

  constructor(find: (name: string, seed: number) => { drill: Drill; fleet: Fleet }) {
    this.#find = find;
  }

  start(name: string, seed: number): DrillTask {
    const key = `${seed} ${name}`;
    const kept = this.#scenarios.get(key);
    if (kept) return new DrillTask(kept);
    const { drill, fleet } = this.#find(name, seed);
    const scenario = buildScenario(drill, fleet, seed);
    if (this.#scenarios.size < KEPT_SCENARIOS) this.#scenarios.set(key, scenario);
    return new DrillTask(scenario);
  }
}
