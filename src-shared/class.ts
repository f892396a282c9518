import { z } from 'zod';
import type { EpisodeSummary, Verification } from './api.ts';
import { BUNDLE_BYTES } from './limits.ts';

/** What became of a bundle's episodes, by id. */
export interface Arrivals {
  added: string[];
  /** Played on, or with a newer postmortem or notes. */
  updated: string[];
  known: string[];
  /** Those that brought a mark, which the player may have given themselves. */
  marked: string[];
}

/** A file that was refused has an `error`, and changed nothing. */
export interface ImportReport extends Arrivals {
  file: string;
  error: string | null;
}

export function describeArrivals({ added, updated, known, marked }: Arrivals): string {
  const counts: [string[], string][] = [
    [added, 'added'],
    [updated, 'updated'],
    [known, 'already here'],
    [marked, 'came with a mark'],
  ];
  return counts.flatMap(([ids, what]) => (ids.length > 0 ? `${ids.length} ${what}` : [])).join(', ') || 'no episodes';
}

/** What verifying an episode showed. `step` is where it first differs, if a step does. */
export interface Finding {
  verification: Verification;
  step: number | null;
  reason: string;
}

export type Verified = Finding & Pick<EpisodeSummary, 'id' | 'drill' | 'player'>;

export interface Attempt extends EpisodeSummary {
  finding: string;
  /** The first step that did harm. */
  harmfulStep: number | null;
  /** It came after the last attempt that its assignment allows. */
  isExtra: boolean;
}

/** What one trainee did on one drill. */
export interface Cell {
  /** Oldest first. */
  attempts: Attempt[];
  /** The best of those that count, or else the latest. */
  shown: Attempt;
}

export interface Trainee {
  key: string;
  /** Namesakes have the start of their profile after their name. */
  name: string;
  /** In the order of the drills. */
  cells: (Cell | null)[];
  /** The scores that count, oldest first. */
  trend: number[];
}

export interface Topic {
  name: string;
  meanScore: number;
  solved: number;
  of: number;
  /** Those with a drill of this topic that they have tried and not solved. */
  stuck: string[];
}

export interface HarmfulMove {
  command: string;
  consequence: string;
  trainees: number;
  times: number;
  example: { id: string; step: number | null };
}

export interface ClassView {
  assignments: { id: string; title: string }[];
  drills: { id: string; title: string }[];
  trainees: Trainee[];
  /** Weakest first. */
  topics: Topic[];
  /** Commonest first. */
  harmfulMoves: HarmfulMove[];
  /** Imported episodes that are left out: forks, and those of agents and teams. */
  others: number;
}

/** Whether an attempt is part of the figures. */
export const counts = ({ score, verification, isExtra }: Attempt): boolean =>
  score !== null && verification !== 'altered' && !isExtra;

export const CLASS_REQUESTS = {
  'class.get': z.object({ assignment: z.string().max(64).optional() }),
  'class.import': z.object({ name: z.string().max(1000), base64: z.string().max(BUNDLE_BYTES * 2) }),
  /** Verifies what has not been, or `again` all, in other threads. Answers when it is done, and pushes `verified` meanwhile. */
  'class.verify': z.object({ again: z.boolean() }),
  'class.stopVerifying': z.object({}),
  'history.backup': z.object({}),
} as const;

export interface ClassResponses {
  'class.get': ClassView;
  'class.import': ImportReport;
  'class.verify': null;
  'class.stopVerifying': null;
  'history.backup': { base64: string };
}
