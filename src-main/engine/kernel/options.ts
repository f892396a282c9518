import { NotSimulated } from '../errors.ts';
import { type Bytes, wordsOf } from '../text/bytes.ts';
import { memoizedByParts } from '../text/memoized.ts';

export interface OptionSpec {
  /** Every spelling, such as `-n --lines`. */
  flags: string;
  help: string;
  /** The name of its argument, if it takes one. */
  value?: string;
  /** The argument must be attached, as in `-i.bak` or `--color=auto`, and is '' when it is left out. */
  optional?: true;
  /** Every use counts, not only the last. */
  repeats?: true;
}

export type OptionSpecs = Readonly<Record<string, OptionSpec>>;

type ValueOf<Spec> = Spec extends { repeats: true }
  ? Bytes[]
  : Spec extends { value: string }
    ? Bytes | undefined
    : boolean;

export interface Arguments<Specs extends OptionSpecs = OptionSpecs> {
  /** The name that the command was called by. */
  calledAs: Bytes;
  options: { -readonly [Name in keyof Specs]: ValueOf<Specs[Name]> };
  /** The options in the order given, for those that override each other or count their uses. */
  given: { name: keyof Specs; value: Bytes }[];
  operands: Bytes[];
}

export interface Grammar<Specs extends OptionSpecs = OptionSpecs> {
  options: Specs;
  /** The flags that the real tool has and ours lacks, such as `-z --null-data`. They are refused by name. */
  notSimulated?: string;
  /** `gnu`, the default, takes options anywhere; `posix` stops at the first operand; `raw` makes every word an operand. */
  parsing?: 'gnu' | 'posix' | 'raw';
  /** The option that a bare `-5` sets. */
  numeric?: string;
  /** Rewrites the words first, for a tool with forms that `getopt` cannot read, such as `pkill -HUP`. */
  prepare?(words: readonly Bytes[]): Bytes[];
}

/** The command was called wrongly. `flag` is set when the fault is an unknown flag. */
export class UsageError extends Error {
  readonly flag: Bytes | undefined;

  constructor(message: string, flag?: Bytes) {
    super(message);
    this.flag = flag;
  }
}

export class HelpWanted extends Error {}

type Known = { name: string; spec: OptionSpec } | 'not-simulated' | 'help';

const flagTables = new WeakMap<Grammar, Map<string, Known>>();

function flagsOf(grammar: Grammar): Map<string, Known> {
  let flags = flagTables.get(grammar);
  if (flags) return flags;
  flags = new Map<string, Known>([
    ['--help', 'help'],
    ['--version', 'not-simulated'],
  ]);
  for (const flag of wordsOf(grammar.notSimulated ?? '')) flags.set(flag, 'not-simulated');
  for (const [name, spec] of Object.entries(grammar.options)) {
    for (const flag of wordsOf(spec.flags)) flags.set(flag, { name, spec });
  }
  flagTables.set(grammar, flags);
  return flags;
}

function usable(flag: Bytes, known: Known): Exclude<Known, string> {
  if (known === 'help') throw new HelpWanted();
  if (known === 'not-simulated') throw new NotSimulated(`the option ${flag}`);
  return known;
}

/** A long option may be cut short, as long as only one starts that way. */
function longOption(flags: Map<string, Known>, typed: Bytes): [flag: string, known: Known] {
  const exact = flags.get(typed);
  if (exact) return [typed, exact];
  const matches = [...flags].filter(([flag]) => flag.startsWith(typed));
  const [first] = matches;
  if (!first) throw new UsageError(`unrecognized option '${typed}'`, typed);
  const nameOf = ([flag, known]: [string, Known]): string => (typeof known === 'string' ? flag : known.name);
  if (matches.every((match) => nameOf(match) === nameOf(first))) return first;
  throw new UsageError(
    `option '${typed}' is ambiguous; possibilities: ${matches.map(([flag]) => `'${flag}'`).join(' ')}`,
  );
}

type Given = Arguments['given'];

function takeLong(flags: Map<string, Known>, word: Bytes, rest: Bytes[]): Given {
  const equals = word.indexOf('=');
  const [flag, known] = longOption(flags, equals < 0 ? word : word.slice(0, equals));
  const { name, spec } = usable(flag, known);
  if (equals >= 0 && !spec.value) throw new UsageError(`option '${flag}' doesn't allow an argument`);
  if (equals >= 0) return [{ name, value: word.slice(equals + 1) }];
  const value = spec.value && !spec.optional ? rest.pop() : '';
  if (value === undefined) throw new UsageError(`option '${flag}' requires an argument`);
  return [{ name, value }];
}

function takeShort(grammar: Grammar, word: Bytes, rest: Bytes[]): Given {
  const given: Given = [];
  for (let index = 1; index < word.length; index++) {
    const digits = grammar.numeric && /^\d+/.exec(word.slice(index))?.[0];
    if (grammar.numeric && digits) {
      given.push({ name: grammar.numeric, value: digits });
      index += digits.length - 1;
      continue;
    }
    const flag = `-${word[index]}`;
    const known = flagsOf(grammar).get(flag);
    if (!known) throw new UsageError(`invalid option -- '${word[index]}'`, flag);
    const { name, spec } = usable(flag, known);
    if (!spec.value) {
      given.push({ name, value: '' });
      continue;
    }
    const value = word.slice(index + 1) || (spec.optional ? '' : rest.pop());
    if (value === undefined) throw new UsageError(`option requires an argument -- '${word[index]}'`);
    return [...given, { name, value }];
  }
  return given;
}

type Values = Record<string, boolean | Bytes | Bytes[] | undefined>;

/** Copying an object is much faster than adding dozens of keys to a new one. */
const defaultsOf = memoizedByParts((specs: OptionSpecs): { unset: Readonly<Values>; repeating: string[] } => ({
  unset: Object.fromEntries(Object.entries(specs).map(([name, { value }]) => [name, value ? undefined : false])),
  repeating: Object.keys(specs).filter((name) => specs[name]?.repeats),
}));

/** Reads a command line as `getopt_long` does. */
export function parseArguments<Specs extends OptionSpecs>(
  grammar: Grammar<Specs>,
  argv: readonly Bytes[],
): Arguments<Specs> {
  const rest = (grammar.prepare?.(argv.slice(1)) ?? argv.slice(1)).reverse();
  const given: Given = [];
  const operands: Bytes[] = [];
  let takesOptions = grammar.parsing !== 'raw';
  for (let word = rest.pop(); word !== undefined; word = rest.pop()) {
    if (!takesOptions || word === '-' || !word.startsWith('-')) {
      operands.push(word);
      takesOptions &&= grammar.parsing !== 'posix';
    } else if (word === '--') takesOptions = false;
    else if (word.startsWith('--')) given.push(...takeLong(flagsOf(grammar), word, rest));
    else given.push(...takeShort(grammar, word, rest));
  }
  const { unset, repeating } = defaultsOf(grammar.options);
  const options: Values = { ...unset };
  for (const name of repeating) options[name] = given.filter((use) => use.name === name).map((use) => use.value);
  for (const { name, value } of given) {
    const spec = grammar.options[name];
    if (!spec?.repeats) options[name] = spec?.value ? value : true;
  }
  return { calledAs: argv[0] ?? '', options: options as Arguments<Specs>['options'], given, operands };
}
