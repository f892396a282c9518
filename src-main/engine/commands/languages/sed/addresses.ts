import { CommandError } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import type { Regex } from '../../../text/regex/index.ts';
import type { Address, Selector } from './script.ts';

const OPEN_ENDED = Number.POSITIVE_INFINITY;

export interface Position {
  text: Bytes;
  lineNumber: number;
  isLast: boolean;
}

/** The line at which a range that starts at `line` ends, if that can be told from numbers alone. */
function lastLineOf(to: Address, line: number): number {
  if (to.kind === 'line') return to.line;
  if (to.kind === 'further') return line + to.lines;
  if (to.kind === 'multiple') return to.of === 0 ? line : Math.ceil(line / to.of) * to.of;
  return OPEN_ENDED;
}

/** Decides which commands apply to a line. It remembers the ranges that are open and the regex that was used last. */
export class Addresses {
  readonly #openUntil = new Map<Selector, number>();
  readonly #begun = new Set<Selector>();
  #lastRegex: Regex | undefined;

  /** Each file of -s or -i starts with no range open. */
  reset(): void {
    this.#openUntil.clear();
    this.#begun.clear();
  }

  isOpen(selector: Selector): boolean {
    return this.#openUntil.has(selector);
  }

  use(regex: Regex | undefined): Regex {
    this.#lastRegex = regex ?? this.#lastRegex;
    if (!this.#lastRegex) throw new CommandError('-e expression #1, char 0: no previous regular expression');
    return this.#lastRegex;
  }

  selects(selector: Selector, position: Position): boolean {
    const { from, to, negated } = selector;
    if (!from) return !negated;
    if (!to) return this.#matches(from, position) !== negated;
    const isInside = this.isOpen(selector)
      ? this.#continues(selector, to, position)
      : this.#begins(selector, from, to, position);
    return isInside !== negated;
  }

  #matches(address: Address, { text, lineNumber, isLast }: Position): boolean {
    switch (address.kind) {
      case 'line':
        return lineNumber === address.line;
      case 'step':
        return lineNumber >= address.first && (lineNumber - address.first) % address.step === 0;
      case 'match':
        return this.use(address.regex).test(text);
      default:
        return address.kind === 'last' && isLast;
    }
  }

  #begins(selector: Selector, from: Address, to: Address, position: Position): boolean {
    const { lineNumber } = position;
    // A numbered start that `n` or a branch skipped still opens the range, but only once.
    const starts =
      from.kind === 'line' ? lineNumber >= from.line && !this.#begun.has(selector) : this.#matches(from, position);
    if (!starts) return false;
    this.#begun.add(selector);
    const lastLine = lastLineOf(to, lineNumber);
    if (lastLine <= lineNumber) return lastLine === lineNumber || this.#matches(from, position);
    this.#openUntil.set(selector, lastLine);
    const mayEndHere = to.kind !== 'match' || (from.kind === 'line' && from.line === 0);
    return !mayEndHere || this.#continues(selector, to, position);
  }

  #continues(selector: Selector, to: Address, position: Position): boolean {
    const lastLine = this.#openUntil.get(selector) ?? OPEN_ENDED;
    if (position.lineNumber >= lastLine || this.#matches(to, position)) this.#openUntil.delete(selector);
    return to.kind !== 'line' || position.lineNumber <= lastLine;
  }
}
