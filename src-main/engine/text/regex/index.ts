import type { Bytes } from '../bytes.ts';
import { countedEngine } from './counted.ts';
import type { Engine, Spans, Spend } from './engine.ts';
import { linearEngine } from './linear.ts';
import { firstMatchIsRight, nativeEngine } from './native.ts';
import { type Pattern, parsePattern } from './parse.ts';
import type { RegexOptions } from './scanner.ts';

export type { RegexOptions } from './scanner.ts';
export { RegexError } from './tree.ts';

export interface RegexMatch {
  start: number;
  end: number;
  /** The whole match, then each group. A group that took no part is undefined. */
  groups: (Bytes | undefined)[];
  /** Where each of `groups` starts, or -1. */
  offsets: number[];
}

interface Compiled {
  pattern: Pattern;
  tester: Engine;
  finder: Engine;
}

const CACHED_PATTERNS = 256;
const CACHED_SIZE = 2000;
const COMPILE_WORK = 10;
const COMPILE_WORK_PER_PART = 3;

const cache = new Map<string, Compiled>();

/** A compiled pattern. Every search pays for its work. */
export class Regex {
  readonly groupCount: number;
  /** The number of each named group. */
  readonly groupNames: ReadonlyMap<string, number>;
  readonly #compiled: Compiled;
  readonly #spend: Spend;

  constructor(compiled: Compiled, spend: Spend) {
    this.groupCount = compiled.pattern.groups.count;
    this.groupNames = compiled.pattern.groups.names;
    this.#compiled = compiled;
    this.#spend = spend;
  }

  test(text: Bytes): boolean {
    return this.#compiled.tester({ text, from: 0, anyMatch: true, spend: this.#spend }) !== null;
  }

  /** The first match at or after `from`. Anchors and look-behind still see the text before it. */
  exec(text: Bytes, from = 0): RegexMatch | null {
    if (from > text.length) return null;
    const spans = this.#compiled.finder({ text, from, anyMatch: false, spend: this.#spend });
    return spans && this.#matchOf(text, spans);
  }

  /** Each match in turn. As in sed and awk, an empty one does not count where the one before it ended. */
  *matches(text: Bytes): Generator<RegexMatch, void> {
    let lastEnd = -1;
    for (let match = this.exec(text); match; match = this.exec(text, match.end + Number(match.end === match.start))) {
      if (match.end !== lastEnd) yield match;
      lastEnd = match.end;
    }
  }

  #matchOf(text: Bytes, spans: Spans): RegexMatch {
    const match: RegexMatch = { start: spans[0] ?? 0, end: spans[1] ?? 0, groups: [], offsets: [] };
    this.#spend(1 + this.groupCount / 2);
    for (let group = 0; group <= this.groupCount; group++) {
      const start = spans[2 * group] ?? -1;
      match.groups.push(start < 0 ? undefined : text.slice(start, spans[2 * group + 1]));
      match.offsets.push(start);
    }
    return match;
  }
}

function compile(pattern: Pattern): Compiled {
  const native = nativeEngine(pattern.tree);
  const nativeFinds = native && pattern.groups.count === 0 && firstMatchIsRight(pattern.tree, pattern.longest);
  const finder = nativeFinds ? native : countedEngine(pattern, linearEngine(pattern));
  return { pattern, tester: native ?? finder, finder };
}

/**
 * Compiles a player's pattern, or a list of which any may match. Throws `RegexError` if one is malformed.
 * The cost is the same whether or not the cache has it, so that a run does not depend on the runs before it.
 */
export function compileRegex(source: Bytes | readonly Bytes[], options: RegexOptions, spend: Spend): Regex {
  const key = JSON.stringify([options, source]);
  const compiled = cache.get(key) ?? compile(parsePattern(typeof source === 'string' ? [source] : source, options));
  cache.delete(key);
  if (compiled.pattern.size + key.length <= CACHED_SIZE) cache.set(key, compiled);
  if (cache.size > CACHED_PATTERNS) cache.delete(cache.keys().next().value ?? '');
  spend(COMPILE_WORK + source.length + compiled.pattern.size * COMPILE_WORK_PER_PART);
  return new Regex(compiled, spend);
}
