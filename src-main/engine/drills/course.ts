import { z } from 'zod';
import type { LearningPath } from '#shared/learning.ts';
import { parseYamlFile } from '../yaml-file.ts';
import type { Attempt } from './curriculum.ts';
import type { Drill } from './drill.ts';

/** The path that a player follows is judged from this many drills, so that one review does not lead them off it. */
const RECENT_RUNS = 4;

/** Stands for the easiest drills that fit and are on no path yet, so a path grows with the library. */
const Selector = z.strictObject({
  fleet: z.string().optional(),
  tags: z.array(z.string()).optional(),
  most: z.int().min(1),
});

const Topic = z.strictObject({ title: z.string(), tags: z.array(z.string()) });
export type Topic = z.infer<typeof Topic>;

const Course = z.strictObject({
  paths: z.array(
    z.strictObject({ title: z.string(), about: z.string(), drills: z.array(z.union([z.string(), Selector])) }),
  ),
  topics: z.array(Topic),
});
export type Course = z.infer<typeof Course>;

export const parseCourse = (source: string, fileName: string): Course => parseYamlFile(source, fileName, Course);

export const hasAnyTag = (drill: Drill, tags: readonly string[]): boolean =>
  drill.tags.some((tag) => tags.includes(tag));

/** Each path runs from its lowest level up. A drill that is not in the library is left out, and so is an empty path. */
export function pathsOf({ paths }: Course, drills: readonly Drill[]): LearningPath[] {
  const taken = new Set(paths.flatMap((path) => path.drills.filter((entry) => typeof entry === 'string')));
  const byLevel = (a: Drill, b: Drill): number => a.level - b.level;

  function take({ fleet, tags, most }: z.infer<typeof Selector>): Drill[] {
    const fits = (drill: Drill): boolean => (!fleet || drill.fleet === fleet) && (!tags || hasAnyTag(drill, tags));
    const chosen = drills
      .filter((drill) => !taken.has(drill.id) && fits(drill))
      .sort(byLevel)
      .slice(0, most);
    for (const { id } of chosen) taken.add(id);
    return chosen;
  }

  return paths
    .map((path) => ({
      ...path,
      drills: path.drills
        .flatMap((entry) => (typeof entry === 'string' ? drills.filter(({ id }) => id === entry) : take(entry)))
        .sort(byLevel)
        .map(({ id }) => id),
    }))
    .filter((path) => path.drills.length > 0);
}

/**
 * The next unsolved drill of the path that the player has lately been on, or of a later one. A newcomer is on the
 * first. A drill that was lately missed is passed over, since its topic will come round again.
 */
export function nextOnPath(
  paths: readonly LearningPath[],
  attempts: readonly Attempt[],
): { path: LearningPath; drill: string } | undefined {
  const recent = attempts.slice(-RECENT_RUNS).map(({ drill }) => drill);
  const visited = recent
    .map((id) => paths.findIndex((path) => path.drills.includes(id)))
    .filter((index) => index !== -1);
  const visitsTo = (index: number): number => visited.filter((each) => each === index).length;
  const followed = attempts.length === 0 ? 0 : visited.toSorted((a, b) => visitsTo(a) - visitsTo(b)).at(-1);
  if (followed === undefined) return undefined;
  const passed = new Set([...recent, ...attempts.filter(({ solved }) => solved).map(({ drill }) => drill)]);
  const ahead = paths.slice(followed).flatMap((path) => path.drills.map((drill) => ({ path, drill })));
  return ahead.find(({ drill }) => !passed.has(drill));
}
