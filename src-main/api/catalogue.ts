import { randomInt } from 'node:crypto';
import { type Drill, summaryOf } from '#engine/drills/drill.ts';
import type { Responses } from '#shared/api.ts';
import type { DrillSummary } from '#shared/drill.ts';
import type { Progress } from '../history/history.ts';
import { UserError } from './errors.ts';
import type { Library } from './library.ts';
import type { Workspace } from './workspace.ts';

const UNPLAYED: Progress = { attempts: 0, bestScore: null, solved: false };
/** Any seed can be asked for. A drawn one is short enough to read out to a class. */
const DRAWN_SEEDS = 100_000;

export function drillSummaries(library: Library): DrillSummary[] {
  return library.shelf.drills.map((drill) => summaryOf(drill));
}

/** `next` is the first unsolved one, since the library is in the order of learning. */
export function listDrills({ library, history }: Workspace): Responses['drills.list'] {
  const progress = history.progress();
  const drills = drillSummaries(library).map((drill) => ({ ...drill, ...(progress.get(drill.id) ?? UNPLAYED) }));
  return { drills, next: drills.find((drill) => !drill.solved)?.id ?? null };
}

/** Never a guided drill, whose guide would give it away. */
export function surpriseDrill({ library }: Workspace): Drill {
  const candidates = library.shelf.drills.filter((drill) => !drill.guided);
  const drill = candidates[randomInt(Math.max(1, candidates.length))];
  if (!drill) throw new UserError('There is no drill to pick from.');
  return drill;
}

export function drawSeed(): number {
  return randomInt(1, DRAWN_SEEDS);
}
