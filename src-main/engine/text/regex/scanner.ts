import { LimitError } from '../../errors.ts';
import { REGEX_NESTING } from '../../limits.ts';
import { type CharSet, inBothCases, single } from './sets.ts';
import { anyOf, type Node } from './tree.ts';

export interface RegexOptions {
  /** `awk` is `extended` with C's escapes, which also work between brackets. */
  flavour: 'basic' | 'extended' | 'awk' | 'perl' | 'fixed';
  ignoreCase?: boolean;
  /** `^` and `$` also match at each newline. */
  multiline?: boolean;
  /** `perl` only: `.` matches a newline, as it does in the other flavours. */
  dotAll?: boolean;
  /** `perl` only: white space and `#` comments are ignored. */
  extended?: boolean;
  /** `perl` only: prefer the longest match, as the other flavours do. */
  longest?: boolean;
  /** Refuse the stray operators that grep lets pass, as sed and bash do. */
  strict?: boolean;
  /** A match must be a whole word or the whole text. */
  whole?: 'word' | 'text';
}

/** The groups so far. Several patterns that are compiled as one share it. */
export interface Groups {
  count: number;
  names: Map<string, number>;
}

export const MOST_REPEATS = 32_767;

export function refuseIfTooDeep(depth: number): void {
  if (depth <= REGEX_NESTING) return;
  throw new LimitError(`a regular expression may nest ${REGEX_NESTING} deep (the regex nesting limit)`);
}

/** A position in the text of a pattern. */
export class Scanner {
  readonly source: string;
  readonly groups: Groups;
  /** Where this pattern's own group numbers start. */
  readonly firstGroup: number;
  options: RegexOptions;
  at = 0;

  constructor(source: string, options: RegexOptions, groups: Groups) {
    this.source = source;
    this.options = options;
    this.groups = groups;
    this.firstGroup = groups.count;
  }

  get done(): boolean {
    return this.at >= this.source.length;
  }

  sees(text: string): boolean {
    return this.source.startsWith(text, this.at);
  }

  take(text: string): boolean {
    if (!this.sees(text)) return false;
    this.at += text.length;
    return true;
  }

  /** `sticky` must have the `y` flag. */
  match(sticky: RegExp): RegExpExecArray | null {
    sticky.lastIndex = this.at;
    const found = sticky.exec(this.source);
    if (found) this.at = sticky.lastIndex;
    return found;
  }

  next(): string {
    return this.source.charAt(this.at++);
  }

  cased(set: CharSet): CharSet {
    return this.options.ignoreCase ? inBothCases(set) : set;
  }

  literal(char: string): Node {
    return anyOf(this.cased(single(char)));
  }
}
