/** Characters as sorted, separate ranges with both ends included. */
export type CharSet = readonly (readonly [low: number, high: number])[];

export const LAST_CHAR = 0xffff;
const CASE_DISTANCE = 32;

export function union(ranges: CharSet): CharSet {
  const merged: [number, number][] = [];
  for (const [low, high] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && low <= last[1] + 1) last[1] = Math.max(last[1], high);
    else merged.push([low, high]);
  }
  return merged;
}

export function complement(set: CharSet): CharSet {
  const gaps: [number, number][] = [];
  let next = 0;
  for (const [low, high] of set) {
    if (low > next) gaps.push([next, low - 1]);
    next = high + 1;
  }
  return next > LAST_CHAR ? gaps : [...gaps, [next, LAST_CHAR]];
}

export function contains(set: CharSet, code: number): boolean {
  return set.some(([low, high]) => code >= low && code <= high);
}

export const single = (char: string): CharSet => [[char.charCodeAt(0), char.charCodeAt(0)]];

/** The one character in a set, if that is all it has. */
export function onlyChar(set: CharSet): string | undefined {
  const [range] = set;
  return range && set.length === 1 && range[0] === range[1] ? String.fromCharCode(range[0]) : undefined;
}

/** Each pair of characters in `ends` is one range. */
function between(ends: string): CharSet {
  const pairs = ends.match(/../gs) ?? [];
  return union(pairs.map((pair) => [pair.charCodeAt(0), pair.charCodeAt(1)]));
}

function shifted(set: CharSet, [first, last]: string, distance: number): CharSet {
  return set.flatMap(([low, high]) => {
    const from = Math.max(low, first?.charCodeAt(0) ?? 0);
    const to = Math.min(high, last?.charCodeAt(0) ?? 0);
    return from <= to ? [[from + distance, to + distance] as const] : [];
  });
}

export function inBothCases(set: CharSet): CharSet {
  return union([...set, ...shifted(set, 'AZ', CASE_DISTANCE), ...shifted(set, 'az', -CASE_DISTANCE)]);
}

export const ANY: CharSet = [[0, LAST_CHAR]];
export const NOT_NEWLINE = complement(single('\n'));
export const WORD = between('09AZ__az');
export const SPACE = between('\t\r  ');
export const DIGIT = between('09');
export const BLANK = between('\t\t  ');
export const VERTICAL = between('\n\r');

export const NAMED_CLASSES: ReadonlyMap<string, CharSet> = new Map([
  ['alnum', between('09AZaz')],
  ['alpha', between('AZaz')],
  ['blank', BLANK],
  ['cntrl', between('\0\x1f\x7f\x7f')],
  ['digit', DIGIT],
  ['graph', between('!~')],
  ['lower', between('az')],
  ['print', between(' ~')],
  ['punct', between('!/:@[`{~')],
  ['space', SPACE],
  ['upper', between('AZ')],
  ['xdigit', between('09AFaf')],
]);

export function isWordCode(code: number): boolean {
  return (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || (code >= 48 && code <= 57) || code === 95;
}
