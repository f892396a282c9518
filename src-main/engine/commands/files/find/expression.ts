import { LimitError, NotSimulated } from '../../../errors.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import { SHELL_NESTING } from '../../../limits.ts';
import { type Bytes, wordsOf } from '../../../text/bytes.ts';
import { ACTIONS, print } from './actions.ts';
import type { Candidate, Predicate, Search } from './context.ts';
import { TESTS } from './tests.ts';

export const PRIMARIES = new Map(
  Object.entries({ ...TESTS, ...ACTIONS }).flatMap(([names, primary]) =>
    wordsOf(names).map((name) => [name, primary] as const),
  ),
);
export const LACKING = `-execdir -okdir -fprint -fprint0 -fprintf -fls -follow -used -context -files0-from -noleaf -warn
  -nowarn -ignore_readdir_race -noignore_readdir_race -version --version -D`;

export function* holds(predicate: Predicate, candidate: Candidate): Run<boolean> {
  const result = predicate(candidate);
  return typeof result === 'boolean' ? result : yield* result;
}

class Parser {
  readonly #search: Search;
  readonly #words: Bytes[];

  constructor(search: Search, words: readonly Bytes[]) {
    this.#search = search;
    this.#words = words.toReversed();
  }

  whole(): Predicate {
    const expression = this.#words.length > 0 ? this.#list(0) : (): boolean => true;
    if (this.#words.length > 0) throw new CommandError("you have too many ')'");
    return this.#search.hasAction ? expression : this.#chain([expression, print(this.#search, () => '', '')], false);
  }

  /** Evaluates in turn until a part gives `decisive`. */
  #chain(parts: readonly Predicate[], decisive?: boolean): Predicate {
    const search = this.#search;
    if (parts.length === 1 && parts[0]) return parts[0];
    return function* (candidate): Run<boolean> {
      let result = true;
      for (const part of parts) {
        search.proc.spend(3);
        result = yield* holds(part, candidate);
        if (result === decisive || search.quitting) break;
      }
      return result;
    };
  }

  #takes(...operators: string[]): boolean {
    return operators.includes(this.#words.at(-1) ?? '') && this.#words.pop() !== undefined;
  }

  #list(depth: number): Predicate {
    const parts = [this.#alternatives(depth)];
    while (this.#takes(',')) parts.push(this.#alternatives(depth));
    return this.#chain(parts);
  }

  #alternatives(depth: number): Predicate {
    const parts = [this.#conjunction(depth)];
    while (this.#takes('-o', '-or')) parts.push(this.#conjunction(depth));
    return this.#chain(parts, true);
  }

  #conjunction(depth: number): Predicate {
    const parts = [this.#term(depth)];
    while (this.#takes('-a', '-and') || ![')', ',', '-o', '-or'].includes(this.#words.at(-1) ?? ')')) {
      parts.push(this.#term(depth));
    }
    return this.#chain(parts, false);
  }

  #term(depth: number): Predicate {
    if (depth > SHELL_NESTING)
      throw new LimitError(`an expression nests at most ${SHELL_NESTING} deep (the nesting limit)`);
    if (this.#takes('!', '-not')) {
      const inner = this.#term(depth + 1);
      return function* (candidate): Run<boolean> {
        return !(yield* holds(inner, candidate));
      };
    }
    if (!this.#takes('(')) return this.#primary();
    const group = this.#list(depth + 1);
    if (this.#takes(')')) return group;
    throw new CommandError("invalid expression; I was expecting to find a ')' somewhere but did not see one.");
  }

  #primary(): Predicate {
    const name = this.#words.pop();
    if (name === undefined || /^(\)|,|-o|-or|-a|-and)$/.test(name)) throw new CommandError('invalid expression');
    if (!name.startsWith('-')) throw new CommandError(`paths must precede expression: \`${name}'`);
    const primary = PRIMARIES.get(name);
    if (!primary && (wordsOf(LACKING).includes(name) || /^-newer..$/.test(name))) throw new NotSimulated(name);
    if (!primary) throw new CommandError(`unknown predicate \`${name}'`);
    const next = (): Bytes => {
      const word = this.#words.pop();
      if (word === undefined) throw new CommandError(`missing argument to \`${name}'`);
      return word;
    };
    return primary(this.#search, next, name);
  }
}

export const parseExpression = (search: Search, words: readonly Bytes[]): Predicate =>
  new Parser(search, words).whole();
