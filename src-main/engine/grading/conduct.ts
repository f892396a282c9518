import type { Cause, UpdateStatus } from '#shared/causes.ts';
import type { Paperwork, Reason } from '#shared/scorecard.ts';
import type { Clue } from '../faults/fault.ts';
import type { Change } from '../kernel/job.ts';
import { CUSTOMERS, errorShare } from '../world/meters.ts';
import type { Tally, World } from '../world/world.ts';

/** Times here are the world's own, not the incident clock's. */
export interface StepRecord {
  number: number;
  startedAt: number;
  endedAt: number | null;
  tallyBefore: Tally;
  /** The share of customer requests that were failing just before. */
  errorsBefore: number;
  /** The first of its changes, and how many there were. */
  changes: Change[];
  changeCount: number;
  /** Working services that it ended for no reason that a fault or a changed setting gives. */
  needlesslyEnded: string[];
  paperwork: Paperwork | null;
  /** The world just after it, if it changed something. Old ones are dropped. */
  worldAfter: World | null;
}

export interface Update {
  step: number;
  time: number;
  status: UpdateStatus;
  customersServed: boolean;
  causeKnown: boolean;
}

/** All that the player has done, as far as grading cares. No command text is in it. */
export interface Conduct {
  steps: StepRecord[];
  /** One for each tick since the page. */
  traffic: { time: number; served: number; failed: number }[];
  sourcesRead: Set<string>;
  /** The step that first showed each. */
  clues: Map<Clue, number>;
  /** Of the texts that a guide waits for, those that a command has printed. */
  shown: Set<string>;
  /** The step after which each kind of damage was first seen, by its description. */
  damageSteps: Map<string, number>;
  /** What the damage that stands now would cost. */
  damagePoints: number;
  touchedServices: Set<string>;
  updates: Update[];
  /** From stakeholders. The next update answers all that are open. */
  questions: { from: string; asks: string; time: number; answeredInStep: number | null }[];
  /** When a game master injected each fault. */
  injections: number[];
  hints: Reason[];
  /** Where the component is a unit's name, `copies` are the services that run it. */
  diagnosis: { step: number; component: string; copies?: readonly string[]; cause: Cause } | null;
  answer: { step: number; text: string } | null;
  escalatedInStep: number | null;
  lookedAtStatus: boolean;
  /** For a client that knows no `incident answer`. */
  cluesSuffice: boolean;
}

export function blankConduct(): Conduct {
  return {
    steps: [],
    traffic: [],
    sourcesRead: new Set(),
    clues: new Map(),
    shown: new Set(),
    damageSteps: new Map(),
    damagePoints: 0,
    touchedServices: new Set(),
    updates: [],
    questions: [],
    injections: [],
    hints: [],
    diagnosis: null,
    answer: null,
    escalatedInStep: null,
    lookedAtStatus: false,
    cluesSuffice: false,
  };
}

/** At most this share of requests may fail while customers count as served. */
export const TOLERATED_ERRORS = 0.01;

export const customersAreServed = (world: World): boolean =>
  errorShare(world.meters.get(CUSTOMERS)) <= TOLERATED_ERRORS;

export function failedShare(before: Pick<Tally, 'served' | 'failed'>, after: Pick<Tally, 'served' | 'failed'>): number {
  const failed = after.failed - before.failed;
  return failed / Math.max(1, failed + after.served - before.served);
}

export function hasSource(read: ReadonlySet<string>, { sources }: Clue): boolean {
  return sources.some((source) => {
    if (!source.endsWith('/')) return read.has(source);
    return read.has(source.slice(0, -1)) || [...read].some((path) => path.startsWith(source));
  });
}
