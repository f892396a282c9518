import { BYTES_PER_WORK } from '#engine/limits.ts';
import type { Bytes } from '#engine/text/bytes.ts';
import type { Regex, RegexMatch } from '#engine/text/regex/index.ts';
import type { Runtime } from './runtime.ts';

export interface Substitution {
  regex: Regex;
  replacement: Bytes;
  /** Which match to replace, counted from 1. */
  which: number | 'all';
  /** Whether `\1` in the replacement means a group, as in gensub. */
  hasGroups: boolean;
}

function expand(runtime: Runtime, { replacement, hasGroups }: Substitution, { groups }: RegexMatch): Bytes {
  runtime.spend(1 + replacement.length / BYTES_PER_WORK);
  return replacement.replace(hasGroups ? /&|\\[\\&\d]/g : /&|\\[\\&]/g, (mark) => {
    if (mark === '\\\\' || mark === '\\&') return mark.slice(1);
    const group = groups[mark === '&' ? 0 : Number(mark[1])] ?? '';
    runtime.spend(1 + group.length / BYTES_PER_WORK);
    return group;
  });
}

export function substitute(runtime: Runtime, text: Bytes, how: Substitution): { result: Bytes; count: number } {
  let result = '';
  let from = 0;
  let count = 0;
  for (const match of how.regex.matches(text)) {
    count++;
    if (how.which !== 'all' && count < how.which) continue;
    result += text.slice(from, match.start) + expand(runtime, how, match);
    from = match.end;
    if (how.which !== 'all') break;
  }
  return { result: result + text.slice(from), count };
}
