import { LimitError } from '../../errors.ts';
import { REGEX_STEPS } from '../../limits.ts';
import { Backtracker } from './backtracker.ts';
import type { Engine, Search, Spans } from './engine.ts';
import { nativeEngine, partsOf, safeStretches } from './native.ts';
import type { Pattern } from './parse.ts';
import { compileProgram } from './program.ts';
import { type CharSet, complement } from './sets.ts';
import { anyOf, type Node, sizeOf, someNode, UNBOUNDED } from './tree.ts';

const STEPS_PER_WORK = 6;
const SEARCH_WORK = 2;
const STEPS_BEFORE_FALLBACK = 1000;

/** If a pattern starts with `x*` or `x+` and fails at the start of a run of `x`, it fails all through that run. */
function leadingRun(tree: Node): CharSet | undefined {
  if (someNode(tree, (node) => node.kind === 'reference')) return undefined;
  let first: Node | undefined = tree;
  while (first?.kind === 'sequence' || first?.kind === 'group') first = 'body' in first ? first.body : first.items[0];
  return first?.kind === 'repeat' && first.max === UNBOUNDED && first.body.kind === 'set' ? first.body.set : undefined;
}

/** Native searches that spare the backtracker the places where no match can start. */
class Starts {
  readonly #anchored: boolean;
  readonly #opening: Engine | undefined;
  readonly #required: Engine | undefined;
  readonly #endOfRun: Engine | undefined;

  constructor(tree: Node) {
    const [firstPart] = partsOf(tree);
    const [opening, ...later] = safeStretches(tree);
    const [required] = later.filter(isUseful).sort((a, b) => sizeOf(b) - sizeOf(a));
    const run = leadingRun(tree);
    this.#anchored = firstPart?.kind === 'assert' && firstPart.assertion === 'text-start';
    this.#opening = isUseful(opening) && !this.#anchored ? nativeEngine(opening) : undefined;
    this.#required = required && nativeEngine(required);
    this.#endOfRun = run && nativeEngine(anyOf(complement(run)));
  }

  first(search: Search): number {
    return this.#required?.(search) === null ? UNBOUNDED : this.#from(search, search.from);
  }

  after(search: Search, failed: number): number {
    if (this.#anchored) return UNBOUNDED;
    const last = this.#endOfRun ? (this.#endOfRun({ ...search, from: failed })?.[0] ?? UNBOUNDED) : failed;
    return this.#from(search, last + 1);
  }

  #from(search: Search, from: number): number {
    if (!this.#opening || from > search.text.length) return from;
    return this.#opening({ ...search, from })?.[0] ?? UNBOUNDED;
  }
}

function isUseful(stretch: Node | undefined): stretch is Node {
  return stretch !== undefined && someNode(stretch, (node) => node.kind === 'set');
}

/**
 * The backtracker, which is quick on the patterns that people write. When it has taken as many steps as the linear
 * `fallback` would need, that takes over. With no fallback it stops at the step limit.
 */
export function countedEngine(pattern: Pattern, fallback: Engine | undefined): Engine {
  const program = compileProgram(pattern);
  const starts = new Starts(pattern.tree);
  return (search) => {
    const { text, from, anyMatch, spend } = search;
    let start = starts.first(search);
    if (start > text.length) return null;
    const linearSteps = STEPS_BEFORE_FALLBACK + pattern.size * (text.length - from);
    const allowed = Math.min(REGEX_STEPS, fallback ? linearSteps : UNBOUNDED);
    const matcher = new Backtracker(program, text, allowed);
    let spans: Spans | null = null;
    while (start <= text.length && matcher.stepsLeft >= 0) {
      spans = matcher.matchAt(start, pattern.longest && !anyMatch);
      if (spans) break;
      start = starts.after(search, start);
    }
    spend(SEARCH_WORK + (allowed - matcher.stepsLeft) / STEPS_PER_WORK);
    if (matcher.stepsLeft >= 0) return spans;
    if (fallback) return fallback(search);
    throw new LimitError(`a regular expression may take ${REGEX_STEPS} steps in one search (the regex step limit)`);
  };
}
