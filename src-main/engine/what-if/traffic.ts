import type { Conduct } from '../grading/conduct.ts';
import { handsOff, runFor } from '../grading/hands-off.ts';
import type { Tally, World } from '../world/world.ts';

/** What became of customers' requests in each tick of one run. */
export class Traffic {
  readonly ticks: Conduct['traffic'];
  #last: Tally;

  /** `ticks` are those up to the world's present. */
  constructor(world: World, ticks: Conduct['traffic'] = []) {
    this.ticks = [...ticks];
    this.#last = { ...world.tally };
  }

  note({ now, tally }: World): void {
    this.ticks.push({ time: now, served: tally.served - this.#last.served, failed: tally.failed - this.#last.failed });
    this.#last = { ...tally };
  }

  /** Lets a copy of the world run on without its player, and gives that copy. */
  runOut(world: World, until: number): World {
    const machine = handsOff(world);
    machine.onTick = () => this.note(machine.world);
    runFor(machine, Math.max(0, until - world.now));
    return machine.world;
  }

  /** The share that failed in each interval. One without a tick repeats the one before. */
  errors(from: number, until: number, intervalMs: number): number[] {
    const groups = Map.groupBy(this.ticks, ({ time }) => Math.ceil((time - from) / intervalMs) - 1);
    let share = 0;
    return Array.from({ length: Math.ceil((until - from) / intervalMs) }, (_, index) => {
      const ticks = groups.get(index) ?? [];
      const failed = ticks.reduce((sum, tick) => sum + tick.failed, 0);
      const requests = ticks.reduce((sum, tick) => sum + tick.served, failed);
      if (requests > 0) share = Math.round((failed / requests) * 1000) / 1000;
      return share;
    });
  }
}
