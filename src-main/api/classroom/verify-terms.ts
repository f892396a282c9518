// Whether an episode was played on the drill and the terms that it claims. A rerun alone would accept any easy drill.
import { isDeepStrictEqual } from 'node:util';
import { type Drill, kindsOf } from '#engine/drills/drill.ts';
import { generateDrill } from '#engine/drills/generator.ts';
import type { Finding } from '#shared/class.ts';
import type { PackedEpisode } from '../../history/bundles/packed-episode.ts';
import { UserError } from '../errors.ts';
import type { Library } from '../library.ts';
import { drillsInside } from './assignments-contents.ts';
import type { Assignment } from './assignments-file.ts';

export const altered = (reason: string): Finding => ({ verification: 'altered', step: null, reason });
export const unchecked = (reason: string): Finding => ({ verification: 'unchecked', step: null, reason });

/** Comments and layout do not count. */
const isSameDrill = (a: Drill, b: Drill): boolean => isDeepStrictEqual({ ...a, source: '' }, { ...b, source: '' });

/** What the generator was asked for is not stored, so each order that could have given these faults is tried. */
function isGenerated(library: Library, drill: Drill, seed: number, recipe: { fleet: string; level: number }): boolean {
  const order = { fleet: library.fleet(recipe.fleet), level: recipe.level, seed };
  const wishes = [{}, ...kindsOf(drill).map((aimAt) => ({ aimAt })), { split: 'train' }, { split: 'test' }] as const;
  return wishes.some((wish) => {
    try {
      return isSameDrill(generateDrill(library.shelf.drills, { ...order, ...wish }), drill);
    } catch (error) {
      if (error instanceof UserError) return false;
      throw error;
    }
  });
}

/** `genuine` only says that nothing is wrong with the drill. */
export function checkDrill(library: Library, episode: PackedEpisode, drill: Drill, assignment?: Assignment): Finding {
  const { id, title, fleet, level } = drill;
  const filed = [episode.drill, episode.title, episode.fleet, episode.level, episode.faults];
  if (!isDeepStrictEqual(filed, [id, title, fleet, level, kindsOf(drill)]))
    return altered(`It is filed under ${episode.drill}, but does not hold that drill.`);
  const assigned = assignment && drillsInside(assignment).find((each) => each.id === id);
  const known = assigned ?? library.shelf.drills.find((each) => each.id === id);
  const recipe = library.recipes.get(id);
  const place = assigned ? 'assignment' : 'library';
  if (known && known.version !== drill.version)
    return unchecked(`It claims version ${drill.version} of ${id}, and the ${place} has version ${known.version}.`);
  if (known && !isSameDrill(known, drill)) return altered(`Its drill differs from ${id} in the ${place}.`);
  if (!known && recipe && !isGenerated(library, drill, episode.setup.seed, recipe))
    return unchecked(`The library here does not generate its drill from seed ${episode.setup.seed}.`);
  const reason = known || recipe ? '' : `The library has no ${id}, so the episode's own text of it was trusted.`;
  return { verification: 'genuine', step: null, reason };
}

/** A fork is no attempt, and so is not bound by the assignment. */
export function breachOf({ tasks }: Assignment, { drill, setup, briefing }: PackedEpisode): string | null {
  if (setup.origin?.fork) return null;
  const task = tasks.find((each) => each.drill === drill);
  if (!task) return `The assignment does not have ${drill}.`;
  if (setup.mode !== task.mode) return `It was played in ${setup.mode} mode, and the assignment says ${task.mode}.`;
  if (setup.root) return 'It was played as root, which no assignment allows.';
  const isTooLong = task.minutes !== null && briefing.maxMs > task.minutes * 60_000;
  return isTooLong ? `It had more than the ${task.minutes} minutes that the assignment allows.` : null;
}
