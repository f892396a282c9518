import { bracketed } from './brackets.ts';
import { characterEscape, GNU_CLASSES } from './escapes.ts';
import { MOST_REPEATS, refuseIfTooDeep, type Scanner } from './scanner.ts';
import { ANY, NOT_NEWLINE } from './sets.ts';
import { type Assertion, anyOf, assert, choice, type Node, RegexError, sequence, UNBOUNDED } from './tree.ts';

type Bounds = { min: number; max: number };

const ANCHORS: ReadonlyMap<string, Assertion> = new Map([
  ['b', 'word-edge'],
  ['B', 'not-word-edge'],
  ['<', 'word-start'],
  ['>', 'word-end'],
  ['`', 'text-start'],
  ["'", 'text-end'],
]);

/** Basic and extended expressions differ mostly in whether an operator takes a backslash. */
class PosixParser {
  readonly #scanner: Scanner;
  readonly #basic: boolean;
  readonly #strict: boolean;
  readonly #closedGroups = new Set<number>();

  constructor(scanner: Scanner) {
    this.#scanner = scanner;
    this.#basic = scanner.options.flavour === 'basic';
    this.#strict = scanner.options.strict ?? false;
  }

  alternatives(depth: number): Node {
    refuseIfTooDeep(depth);
    const branches = [this.#branch(depth)];
    while (this.#scanner.take(this.#operator('|'))) branches.push(this.#branch(depth));
    return choice(branches);
  }

  #operator(char: string): string {
    return this.#basic ? `\\${char}` : char;
  }

  #atBranchEnd(depth: number): boolean {
    const scanner = this.#scanner;
    return scanner.done || scanner.sees(this.#operator('|')) || (depth > 0 && scanner.sees(this.#operator(')')));
  }

  #branch(depth: number): Node {
    const items: Node[] = [];
    while (!this.#atBranchEnd(depth)) {
      if (items.length === 0) this.#skipStrayRepeats();
      if (this.#atBranchEnd(depth)) break;
      const atom = this.#atom(depth, items.length === 0);
      items.push(this.#basic && atom.kind === 'assert' ? atom : this.#repeated(atom, depth));
    }
    return sequence(items);
  }

  /** With nothing before it, a repeat is a plain character in a basic expression and nothing in an extended one. */
  #skipStrayRepeats(): void {
    const scanner = this.#scanner;
    const isStray = this.#basic ? scanner.sees('\\{') : /[*+?{]/.test(scanner.source.charAt(scanner.at));
    if (isStray && this.#strict) throw new RegexError('Invalid preceding regular expression');
    if (!this.#basic && scanner.options.flavour !== 'awk') scanner.match(/(?:[*+?]|\{\d+(?:,\d*)?\})+/y);
  }

  #repeated(atom: Node, depth: number): Node {
    let node = atom;
    let stacked = depth;
    for (let bounds = this.#bounds(); bounds; bounds = this.#bounds()) {
      refuseIfTooDeep(++stacked);
      node = { kind: 'repeat', body: node, ...bounds, lazy: false };
    }
    return node;
  }

  #bounds(): Bounds | undefined {
    const scanner = this.#scanner;
    if (scanner.take('*')) return { min: 0, max: UNBOUNDED };
    if (scanner.take(this.#operator('+'))) return { min: 1, max: UNBOUNDED };
    if (scanner.take(this.#operator('?'))) return { min: 0, max: 1 };
    return scanner.sees(this.#operator('{')) ? this.#interval() : undefined;
  }

  #interval(): Bounds | undefined {
    const scanner = this.#scanner;
    const found = scanner.match(this.#basic ? /\\\{(\d*)(,?)(\d*)\\\}/y : /\{(\d*)(,?)(\d*)\}/y);
    if (!found && !this.#basic && !this.#strict) return undefined;
    if (!found && !scanner.source.includes(this.#operator('}'), scanner.at)) throw new RegexError('Unmatched \\{');
    const [, low = '', comma = '', high = ''] = found ?? [];
    const min = Number(low);
    const stated = comma ? Number(high) : min;
    const max = comma && !high ? UNBOUNDED : stated;
    if (!(low || comma) || max < min) throw new RegexError('Invalid content of \\{\\}');
    if (Math.max(min, stated) > MOST_REPEATS) throw new RegexError('Regular expression too big');
    return { min, max };
  }

  #atom(depth: number, isFirst: boolean): Node {
    const scanner = this.#scanner;
    const { multiline } = scanner.options;
    if (scanner.take(this.#operator('('))) return this.#group(depth + 1);
    if ((this.#basic || this.#strict) && scanner.sees(this.#operator(')'))) throw new RegexError('Unmatched ) or \\)');
    const char = scanner.next();
    if (char === '.') return anyOf(multiline ? NOT_NEWLINE : ANY);
    if (char === '[') return anyOf(bracketed(scanner));
    if (char === '\\') return this.#escape();
    if (char === '^' && (!this.#basic || isFirst)) return assert(multiline ? 'line-start' : 'text-start');
    if (char === '$' && (!this.#basic || this.#atBranchEnd(depth))) return assert(multiline ? 'line-end' : 'text-end');
    return scanner.literal(char);
  }

  #group(depth: number): Node {
    const index = ++this.#scanner.groups.count;
    const body = this.alternatives(depth);
    if (!this.#scanner.take(this.#operator(')'))) throw new RegexError('Unmatched ( or \\(');
    this.#closedGroups.add(index);
    return { kind: 'group', body, index };
  }

  #escape(): Node {
    const scanner = this.#scanner;
    if (scanner.done) throw new RegexError('Trailing backslash');
    const isAwk = scanner.options.flavour === 'awk';
    const escaped = isAwk ? characterEscape(scanner) : undefined;
    if (escaped) return scanner.literal(escaped);
    const char = scanner.next();
    const set = GNU_CLASSES.get(char);
    if (set) return anyOf(set);
    const anchor = ANCHORS.get(isAwk && char === 'y' ? 'b' : char);
    if (anchor) return assert(anchor);
    if (isAwk || !/[1-9]/.test(char)) return scanner.literal(char);
    const index = scanner.firstGroup + Number(char);
    if (!this.#closedGroups.has(index)) throw new RegexError('Invalid back reference');
    return { kind: 'reference', index, ignoreCase: scanner.options.ignoreCase ?? false };
  }
}

export const parsePosix = (scanner: Scanner): Node => new PosixParser(scanner).alternatives(0);
