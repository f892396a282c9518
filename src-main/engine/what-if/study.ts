import type { EpisodeEvent, EventOf } from '#shared/events.ts';
import type { ComputedWhatIf } from '#shared/what-if.ts';
import { type Scenario, sharedScenario } from '../drills/scenario.ts';
import { solutionOf } from '../drills/solution.ts';
import { Episode, type EpisodeSetup } from '../episode.ts';
import { COARSE_TICK_MS } from '../faults/stage.ts';
import { MINUTE } from '../text/time.ts';
import type { World } from '../world/world.ts';
import { type Cue, cuesOf } from './cues.ts';
import { type Fate, fateOf } from './fate.ts';
import { Retake } from './retake.ts';
import { Traffic } from './traffic.ts';

/** The last change gets at least this long to show. */
const AFTERMATH_MINUTES = 2;
const CURVE_POINTS = 180;

/** All the runs of one episode. */
export class Study {
  readonly control: Retake;
  readonly untilMs: number;
  readonly intervalMs: number;
  readonly #scenario: Scenario;
  readonly #setup: EpisodeSetup;
  readonly #cues: Cue[];
  readonly #endedAt: number;

  constructor(setup: EpisodeSetup, log: readonly EpisodeEvent[], { at, scorecard }: EventOf<'end'>) {
    const last = scorecard.reviews.at(-1);
    this.#scenario = sharedScenario(setup.drill, setup.fleet, setup.seed);
    this.#setup = setup;
    this.#cues = cuesOf(log).filter(({ step }) => last?.effect !== 'closed' || step !== last.step);
    this.#endedAt = at;
    this.untilMs = Math.max(setup.drill.minutes, Math.ceil(at / MINUTE) + AFTERMATH_MINUTES) * MINUTE;
    this.intervalMs = Math.ceil(this.untilMs / CURVE_POINTS / COARSE_TICK_MS) * COARSE_TICK_MS;
    this.control = new Retake(this.#scenario, setup, this.#cues, at);
  }

  get until(): number {
    return this.#scenario.world.now + this.untilMs;
  }

  /** An attempt to resolve is left out too: one that failed might now succeed, and cut the run short. */
  without(...steps: number[]): Fate {
    const closing = [...this.control.steps].filter(
      ([, { record }]) => record.paperwork === 'closed' && record.changeCount === 0,
    );
    const omission = { steps: new Set([...steps, ...closing.map(([step]) => step)]), marks: this.control.marks };
    return fateOf(new Retake(this.#scenario, this.#setup, this.#cues, this.#endedAt, omission), this.until);
  }

  errorsOf(traffic: Traffic): number[] {
    return traffic.errors(this.#scenario.world.now, this.until, this.intervalMs);
  }

  curveOf({ failedRequests, traffic, damage }: Fate): ComputedWhatIf['player'] {
    return { failedRequests, errors: this.errorsOf(traffic), losses: damage.map(({ text }) => text) };
  }

  yardsticks(): Pick<ComputedWhatIf, 'idle' | 'reference'> {
    const scenario = this.#scenario;
    const curve = (world: World, traffic: Traffic): ComputedWhatIf['idle'] => ({
      failedRequests: traffic.runOut(world, this.until).tally.failed - scenario.world.tally.failed,
      errors: this.errorsOf(traffic),
    });
    const commands = solutionOf(scenario).map(({ command }) => command);
    const { world, conduct } = Episode.scripted(scenario, commands, false).inside;
    return {
      idle: curve(scenario.world, new Traffic(scenario.world)),
      reference: curve(world, new Traffic(world, conduct.traffic)),
    };
  }
}
