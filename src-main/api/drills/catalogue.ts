import { randomInt } from 'node:crypto';
import { type Drill, summaryOf } from '#engine/drills/drill.ts';
import type { Responses } from '#shared/api.ts';
import type { DrillSummary } from '#shared/drill.ts';
import type { Progress } from '../../history/history.ts';
import type { Library } from '../library.ts';
import type { Workspace } from '../workspace.ts';
import { type Chooser, drillOfTier } from './choosing.ts';
import { suggestionFor } from './learning.ts';

const UNPLAYED: Progress = { attempts: 0, bestScore: null, solved: false };
/** Any seed can be asked for. A drawn one is short enough to read out to a class. */
const DRAWN_SEEDS = 100_000;

export function drillSummaries(library: Library): DrillSummary[] {
  return library.shelf.drills.map((drill) => summaryOf(drill));
}

export function listDrills(workspace: Workspace): Responses['drills.list'] {
  workspace.library.refresh();
  const progress = workspace.history.progress();
  const drills = drillSummaries(workspace.library).map((drill) => ({
    ...drill,
    ...(progress.get(drill.id) ?? UNPLAYED),
  }));
  return {
    drills,
    broken: [...workspace.library.shelf.broken.values()],
    next: suggestionFor(workspace.library, workspace.history.attempts()),
  };
}

/** For the agent of that name, or without one for the people who play here. */
export function chooserFor(workspace: Workspace, agent?: string): Chooser {
  return { library: workspace.library, attempts: () => workspace.history.attempts(agent) };
}

/** A tier, or whatever `Library.drill` takes. */
export function drillFor(chooser: Chooser, name: string, seed: number): Drill {
  return drillOfTier(chooser, name, seed) ?? chooser.library.drill(name, seed);
}

/** The same for the command line, where it may also be a file. */
export function drillOrFileFor(chooser: Chooser, name: string, seed: number): Drill {
  return drillOfTier(chooser, name, seed) ?? chooser.library.drillOrFile(name, seed);
}

export function drawSeed(): number {
  return randomInt(1, DRAWN_SEEDS);
}
