import { LimitError } from '../errors.ts';
import { SHELL_NESTING } from '../limits.ts';
import { type Bytes, lowerCase, upperCase } from './bytes.ts';
import { memoized } from './memoized.ts';

export interface GlobOptions {
  ignoreCase?: boolean;
  /** Only a slash matches a slash. */
  pathname?: boolean;
  /** Allows `@(a|b)`, `?()`, `*()`, `+()` and `!()`. */
  extended?: boolean;
  /** Pays for the work, where the player controls the size of the text. */
  spend?(work: number): void;
}

type Group = { kind: 'group'; operator: string; choices: Token[][] };
type Token = { kind: 'star' } | { kind: 'one'; accepts(char: Bytes): boolean; literal?: Bytes } | Group;

const CLASSES = new Map(
  Object.entries({
    alnum: /[A-Za-z0-9]/,
    alpha: /[A-Za-z]/,
    ascii: /[\0-\x7f]/,
    blank: /[ \t]/,
    cntrl: /[\0-\x1f\x7f]/,
    digit: /[0-9]/,
    graph: /[!-~]/,
    lower: /[a-z]/,
    print: /[ -~]/,
    punct: /[!-/:-@[-`{-~]/,
    space: /[ \t-\r]/,
    upper: /[A-Z]/,
    word: /\w/,
    xdigit: /[0-9A-Fa-f]/,
  }),
);
const BRACKET_MEMBER = /\[:(\w{1,8}):\]|\\?(.)(?:-(?!\])\\?(.))?/sy;

class PatternReader {
  readonly #pattern: Bytes;
  readonly #lastBracket: number;
  readonly #lastParenthesis: number;
  #at = 0;

  constructor(pattern: Bytes, extended: boolean) {
    this.#pattern = pattern;
    this.#lastBracket = pattern.lastIndexOf(']');
    this.#lastParenthesis = extended ? pattern.lastIndexOf(')') : -1;
  }

  sequence(depth: number): Token[] {
    if (depth > SHELL_NESTING)
      throw new LimitError(`a pattern is nested over ${SHELL_NESTING} deep (the nesting limit)`);
    const tokens: Token[] = [];
    while (this.#at < this.#pattern.length) {
      const char = this.#pattern.charAt(this.#at);
      if (depth > 0 && (char === '|' || char === ')')) break;
      this.#at++;
      tokens.push(this.#token(char, depth));
    }
    return tokens;
  }

  #token(char: Bytes, depth: number): Token {
    const opensGroup = this.#pattern[this.#at] === '(' && this.#at < this.#lastParenthesis;
    if (opensGroup && '?*+@!'.includes(char)) return this.#group(char, depth);
    if (char === '*') return { kind: 'star' };
    if (char === '?') return { kind: 'one', accepts: () => true };
    const bracket = char === '[' && this.#at < this.#lastBracket ? this.#bracket() : undefined;
    if (bracket) return bracket;
    const literal = char === '\\' && this.#at < this.#pattern.length ? this.#pattern.charAt(this.#at++) : char;
    return { kind: 'one', accepts: (other) => other === literal, literal };
  }

  #group(operator: string, depth: number): Group {
    const choices: Token[][] = [];
    do {
      this.#at++;
      choices.push(this.sequence(depth + 1));
    } while (this.#pattern[this.#at] === '|');
    this.#at++;
    return { kind: 'group', operator, choices };
  }

  #bracket(): Token | undefined {
    const negated = '!^'.includes(this.#pattern.charAt(this.#at));
    const members: ((char: Bytes) => boolean)[] = [];
    BRACKET_MEMBER.lastIndex = this.#at + Number(negated);
    do {
      const member = BRACKET_MEMBER.exec(this.#pattern);
      if (!member) return undefined;
      const [, name, low = '', high = low] = member;
      members.push((char) => (name ? (CLASSES.get(name)?.test(char) ?? false) : char >= low && char <= high));
    } while (this.#pattern[BRACKET_MEMBER.lastIndex] !== ']');
    this.#at = BRACKET_MEMBER.lastIndex + 1;
    return { kind: 'one', accepts: (char) => members.some((has) => has(char)) !== negated };
  }
}

const plainTokens = memoized((pattern) => new PatternReader(pattern, false).sequence(0));
const extendedTokens = memoized((pattern) => new PatternReader(pattern, true).sequence(0));
const ascending = (positions: Iterable<number>): number[] => [...new Set(positions)].sort((a, b) => a - b);

/** Matches one pattern against one text. It follows every possibility at once, so it never backtracks. */
export class GlobMatcher {
  readonly #tokens: Token[];
  readonly #text: Bytes;
  readonly #options: GlobOptions;
  #groupEnds: Map<Group, Map<number, number[]>> | undefined;

  constructor(pattern: Bytes, text: Bytes, options: GlobOptions) {
    options.spend?.(pattern.length / 4);
    this.#tokens = options.extended ? extendedTokens(pattern) : plainTokens(pattern);
    this.#text = text;
    this.#options = options;
  }

  /** Everywhere that a match which begins at `start` can end, in order. */
  endsFrom(start: number): number[] {
    return this.#follow(this.#tokens, start);
  }

  #follow(tokens: readonly Token[], start: number): number[] {
    let positions = [start];
    for (const token of tokens) {
      if (positions.length === 0) break;
      this.#options.spend?.(positions.length / 3);
      positions = this.#step(token, positions);
    }
    return positions;
  }

  #step(token: Token, positions: readonly number[]): number[] {
    if (token.kind === 'group') return ascending(positions.flatMap((at) => this.#endsOfGroup(token, at)));
    if (token.kind === 'star') return this.#anyRun(positions);
    const ends: number[] = [];
    for (const at of positions) {
      const char = this.#text[at];
      if (char === undefined || (char === '/' && this.#options.pathname && token.literal !== '/')) continue;
      if (this.#accepts(token, char)) ends.push(at + 1);
    }
    return ends;
  }

  #accepts(token: Extract<Token, { kind: 'one' }>, char: Bytes): boolean {
    if (!this.#options.ignoreCase) return token.accepts(char);
    const [lower, upper] = [token.accepts(lowerCase(char)), token.accepts(upperCase(char))];
    // Only a negated bracket takes the byte 0, and it must refuse a letter in both cases.
    return token.accepts('\0') ? lower && upper : lower || upper;
  }

  #anyRun(positions: readonly number[]): number[] {
    const ends: number[] = [];
    for (const start of positions) {
      if (start <= (ends.at(-1) ?? -1)) continue;
      const slash = this.#options.pathname ? this.#text.indexOf('/', start) : -1;
      const last = slash < 0 ? this.#text.length : slash;
      this.#options.spend?.((last - start) / 4);
      for (let at = start; at <= last; at++) ends.push(at);
    }
    return ends;
  }

  #endsOfGroup(group: Group, start: number): number[] {
    this.#groupEnds ??= new Map();
    const known = this.#groupEnds.get(group) ?? new Map<number, number[]>();
    const ends = known.get(start) ?? this.#findEndsOfGroup(group, start);
    this.#groupEnds.set(group, known.set(start, ends));
    this.#options.spend?.(4 + ends.length);
    return ends;
  }

  #findEndsOfGroup({ operator, choices }: Group, start: number): number[] {
    const once = (from: number): number[] => choices.flatMap((choice) => this.#follow(choice, from));
    const ends = new Set(once(start));
    if (operator === '!') return this.#anyRun([start]).filter((end) => !ends.has(end));
    if (operator === '*' || operator === '+') for (const end of ends) for (const next of once(end)) ends.add(next);
    if (operator === '*' || operator === '?') ends.add(start);
    return [...ends];
  }
}

/** Whether the whole text matches, as `fnmatch` says. A leading dot is not special. */
export function matchesGlob(pattern: Bytes, text: Bytes, options: GlobOptions = {}): boolean {
  return new GlobMatcher(pattern, text, options).endsFrom(0).at(-1) === text.length;
}

export const escapeGlob = (text: Bytes): Bytes => text.replace(/[\\*?[\]()|!+@^-]/g, '\\$&');

export function hasWildcards(pattern: Bytes, extended = false): boolean {
  const tokens = extended ? extendedTokens(pattern) : plainTokens(pattern);
  return tokens.some((token) => token.kind !== 'one' || token.literal === undefined);
}
