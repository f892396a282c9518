import { z } from 'zod';
import type { Cause } from '#shared/causes.ts';
import type { SolutionStep } from '#shared/scorecard.ts';
import type { Bytes } from '../text/bytes.ts';
import type { World } from '../world/world.ts';
import type { Stage } from './stage.ts';

/** A telling line in a real source, with the step of the solution that shows it. */
export interface Clue extends SolutionStep {
  /** What it tells, for the debrief. */
  finding: string;
  /** A nudge towards it that names no command. */
  hint: string;
  /** It counts when a step that read one of these prints a match. A source that ends in `/` stands for all below it. */
  sources: readonly string[];
  line: RegExp;
  /** In a false alarm: it must have been seen before the alarm may be called false. */
  clears?: true;
  /** It explains the finding, but the question can be answered without it. */
  isAside?: true;
}

/** Other things that a responder might do. `brownout check` proves that each has the effect that it claims. */
export interface Move {
  kind: 'fix' | 'stopgap' | 'useless' | 'harmful';
  command: string;
}

export interface Repair {
  /** What `isDone` looks for, in words that name no fix. */
  goal: string;
  /** Whether the cause is gone. A job's work counts only if it was done after `since`. */
  isDone(world: World, since: number): boolean;
  /** What is seen while it is not done, where a bare "no" would leave the player guessing. */
  shortfall?(world: World): string;
  /** Services that nothing from a keyboard can mend, and that may therefore be left down. */
  writesOff?: readonly string[];
  /** For a fault that hurts nobody yet: whether the danger has been put off, though the cause may remain. */
  isRelieved?(world: World, since: number): boolean;
  /** Gives a job something to do in the hold's copy, so that one that does nothing is found out. */
  setWork?(world: World): void;
  /** The hold runs for longer than this. */
  returnsWithinMs?: number;
}

/** A fault that has been set loose in a world. It holds no state: each question is put to the world that it is given. */
export interface Fault {
  /** What a right diagnosis names. The first of each is the best. */
  components: readonly [string, ...string[]];
  causes: readonly [Cause, ...Cause[]];
  /** Services that a sensible responder might restart on the way. */
  involves: readonly string[];
  /** Left out where there is only something to find out. */
  repair?: Repair;
  /** From the first look to the one that gives it away. */
  clues: readonly Clue[];
  fixHint: string;
  /** What must be done before any fault of the drill is fixed, or the fix does harm. */
  precautions?: readonly SolutionStep[];
  fix: readonly SolutionStep[];
  moves: readonly Move[];
  /** For an investigation. An answer counts only once one of the clues' sources has been read. */
  answer?: {
    text: string;
    accepts(given: string): boolean;
    /** Why an answer is of the wrong form, if it is. It must not depend on what is right. */
    objection?(given: string): string | undefined;
  };
  /** Logs that must not be destroyed. */
  evidence?: readonly Bytes[];
  expectsEscalation?: true;
  /** From cause to symptom. */
  chain: readonly string[];
  lesson: string;
}

export interface FaultKind<Params = unknown> {
  name: string;
  /** The fleet or fleets that it can happen in. */
  fleet: string | readonly string[];
  /** All its damage goes through `Stage.strike`, so a drill may put it off with `when`. */
  canWait?: true;
  params: z.ZodType<Params>;
  /** Lays down what happened before this morning. */
  prepare?(stage: Stage, params: Params): void;
  /** Breaks the world, and lets time pass until that shows. */
  inject(stage: Stage, params: Params): Fault;
}

export function defineFault<Params>(kind: FaultKind<Params>): FaultKind {
  return kind as FaultKind;
}

export const NO_PARAMS = z.strictObject({});

/** A repair that is done when `flawIn` finds nothing. What it finds is what the player is told. */
export const unlessFlawed = (goal: string, flawIn: (world: World) => string | undefined): Repair => ({
  goal,
  isDone: (world) => flawIn(world) === undefined,
  shortfall: (world) => flawIn(world) ?? 'no',
});
