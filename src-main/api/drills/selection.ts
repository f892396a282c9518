import { splitOf } from '#engine/drills/split.ts';
import type { Split } from '#shared/evaluation.ts';
import { UsageError } from '../errors.ts';
import type { Library } from '../library.ts';

/** The drills that a name stands for, if it is `all`, `generated`, a fleet or a tier. */
export function groupNamed({ shelf, recipes }: Library, name: string): string[] | undefined {
  if (name === 'generated') return [...recipes.keys()];
  const drills = shelf.drills.filter(({ fleet, tier }) => ['all', fleet, tier].includes(name));
  return drills.length > 0 ? drills.map((drill) => drill.id) : undefined;
}

/** Ids and paths of drills, each once. A name that is none is refused. A generated drill suits either split. */
export function selectDrills(library: Library, names: readonly string[], split?: Split): string[] {
  const { recipes } = library;
  const suits = (name: string): boolean =>
    recipes.has(name) || [undefined, splitOf(library.drillOrFile(name))].includes(split);
  const selected = [...new Set(names.flatMap((name) => groupNamed(library, name) ?? name))].filter(suits);
  if (selected.length === 0) throw new UsageError(`None of those drills is in the ${split} split.`);
  return selected;
}
