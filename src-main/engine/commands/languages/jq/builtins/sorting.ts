import { reject, rejectBoth } from '../errors.ts';
import { collect, type Filter, one, valuesIn } from '../filter.ts';
import { compare, type Json, type Spend } from '../json.ts';
import type { Builtin, Builtins } from './define.ts';

interface Keyed {
  key: Json;
  value: Json;
}

/** A function of an array whose items are ranked by a filter, or by themselves if there is none. */
function ranking(compute: (spend: Spend, items: Keyed[]) => Json, complaint: string): Builtin {
  return ({ spend }, by?: Filter) =>
    ({ value: array }, scope) => {
      if (!by && !Array.isArray(array)) reject(array, complaint);
      const items = valuesIn(spend, array).map((value) => ({
        value,
        key: by ? collect(spend, by({ value }, scope)) : value,
      }));
      if (!Array.isArray(array))
        rejectBoth(
          array,
          items.map(({ key }) => key),
          'cannot be sorted, as they are not both arrays',
        );
      return one(compute(spend, items));
    };
}

function sorted(spend: Spend, items: Keyed[]): Keyed[] {
  return items.sort((a, b) => compare(spend, a.key, b.key));
}

function grouped(spend: Spend, items: Keyed[]): Json[][] {
  const groups: Json[][] = [];
  let previous: Json | undefined;
  for (const { key, value } of sorted(spend, items)) {
    if (previous === undefined || compare(spend, previous, key) !== 0) groups.push([]);
    groups.at(-1)?.push(value);
    previous = key;
  }
  return groups;
}

function extreme(replaces: (order: number) => boolean): Builtin {
  return ranking((spend, items) => {
    let best: Keyed | undefined;
    for (const item of items) if (!best || replaces(compare(spend, item.key, best.key))) best = item;
    return best?.value ?? null;
  }, 'cannot be iterated over');
}

const UNSORTABLE = 'cannot be sorted, as it is not an array';
const sort = ranking((spend, items) => sorted(spend, items).map(({ value }) => value), UNSORTABLE);
const unique = ranking((spend, items) => grouped(spend, items).map(([first = null]) => first), UNSORTABLE);
const min = extreme((order) => order < 0);
const max = extreme((order) => order >= 0);

export const SORTING_BUILTINS: Builtins = {
  'sort/0': sort,
  'sort_by/1': sort,
  'group_by/1': ranking(grouped, UNSORTABLE),
  'unique/0': unique,
  'unique_by/1': unique,
  'min/0': min,
  'min_by/1': min,
  'max/0': max,
  'max_by/1': max,
};
