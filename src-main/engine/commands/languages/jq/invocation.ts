import { type Arguments, parseArguments, UsageError } from '#engine/kernel/options.ts';
import type { Proc } from '#engine/kernel/proc.ts';
import { CommandError, type Run } from '#engine/kernel/run.ts';
import { type Bytes, decodeUtf8 } from '#engine/text/bytes.ts';
import { attempt, SystemError } from '#engine/world/errno.ts';
import { type Json, type JsonObject, objectOf } from './json.ts';
import { JsonError, parseValue, parseValues } from './json-reader.ts';
import type { Style } from './json-writer.ts';

export const USAGE_STATUS = 2;
const WIDEST_INDENT = 7;

export const GRAMMAR = {
  options: {
    nullInput: { flags: '-n --null-input', help: 'run once on null, leaving the input to input and inputs' },
    raw: { flags: '-R --raw-input', help: 'read lines of text, not JSON' },
    slurp: { flags: '-s --slurp', help: 'read all the input as one array, or with -R one string' },
    compact: { flags: '-c --compact-output', help: 'print each value on one line' },
    rawOutput: { flags: '-r --raw-output', help: 'print strings without quotes' },
    join: { flags: '-j --join-output', help: 'like -r, with no newline after each value' },
    ascii: { flags: '-a --ascii-output', help: 'escape every character outside ASCII' },
    sortKeys: { flags: '-S --sort-keys', help: 'print the keys of objects in order' },
    colour: { flags: '-C --color-output', help: 'use colours even in a pipe' },
    monochrome: { flags: '-M --monochrome-output', help: 'never use colours' },
    tab: { flags: '--tab', help: 'indent with tabs' },
    indent: { flags: '--indent', value: 'N', help: 'indent with N spaces, at most 7' },
    unbuffered: { flags: '--unbuffered', help: 'print each value at once, as is always done here' },
    exitStatus: { flags: '-e --exit-status', help: 'fail if the last result is false or null, or there is none' },
    fromFile: { flags: '-f --from-file', help: 'the first operand is a file that holds the filter' },
    arg: { flags: '--arg', value: 'NAME TEXT', help: 'set $NAME to a string' },
    argjson: { flags: '--argjson', value: 'NAME JSON', help: 'set $NAME to a value' },
    slurpfile: { flags: '--slurpfile', value: 'NAME FILE', help: "set $NAME to an array of a file's values" },
    argfile: { flags: '--argfile', value: 'NAME FILE', help: 'like --slurpfile, but a single value stands alone' },
    rawfile: { flags: '--rawfile', value: 'NAME FILE', help: "set $NAME to a file's text" },
    args: { flags: '--args', help: 'later operands are strings for $ARGS.positional' },
    jsonargs: { flags: '--jsonargs', help: 'later operands are JSON for $ARGS.positional' },
    version: { flags: '-V --version', help: 'print the version' },
  },
  notSimulated: '-L --seq --stream --stream-errors --debug-dump-disasm --debug-trace --run-tests',
} as const;

const NAMING_FLAGS = ['--arg', '--argjson', '--slurpfile', '--argfile', '--rawfile'];

type Parsed = Arguments<typeof GRAMMAR.options>;

export interface Invocation {
  options: Parsed['options'];
  style: Style;
  program: string;
  paths: Bytes[];
  /** The variables that the command line sets, `$ARGS` included. */
  variables: JsonObject;
}

function* readFile(proc: Proc, path: Bytes, complaint = ''): Run<Bytes> {
  const reader = attempt(() => proc.open(path));
  if (!(reader instanceof SystemError)) return yield* reader.all();
  throw new CommandError(`${complaint}Could not open ${path}: ${reader.message}`, USAGE_STATUS);
}

function jsonArgument(proc: Proc, flag: Bytes, text: Bytes): Json {
  try {
    return parseValue((work) => proc.spend(work), text);
  } catch (error) {
    throw error instanceof JsonError ? new UsageError(`invalid JSON text passed to ${flag}`) : error;
  }
}

function* namedValue(proc: Proc, flag: Bytes, name: Bytes, word: Bytes): Run<Json> {
  if (flag === '--arg') return decodeUtf8(word);
  if (flag === '--argjson') return jsonArgument(proc, flag, word);
  const complaint = `Bad JSON in ${flag} ${name} ${word}: `;
  const text = yield* readFile(proc, word, complaint);
  if (flag === '--rawfile') return decodeUtf8(text);
  try {
    const values = parseValues((work) => proc.spend(work), text);
    return flag === '--argfile' && values.length === 1 ? (values[0] ?? null) : values;
  } catch (error) {
    throw error instanceof JsonError ? new CommandError(complaint + error.message, USAGE_STATUS) : error;
  }
}

/** Takes out the options that have two arguments, which getopt cannot read. */
function* takeNamed(proc: Proc, words: readonly Bytes[]): Run<{ named: JsonObject; rest: Bytes[] }> {
  const named: JsonObject = new Map();
  const rest: Bytes[] = [];
  for (let at = 0; at < words.length; at++) {
    const [flag = '', name = '', word] = words.slice(at, at + 3);
    if (!NAMING_FLAGS.includes(flag)) {
      rest.push(flag);
      continue;
    }
    const kind = flag.endsWith('file') ? 'filename' : 'value';
    if (word === undefined) throw new UsageError(`${flag} takes two parameters (e.g. ${flag} varname ${kind})`);
    const value = yield* namedValue(proc, flag, name, word);
    if (!named.has(decodeUtf8(name))) named.set(decodeUtf8(name), value);
    at += 2;
  }
  return { named, rest };
}

function styleOf(proc: Proc, { options, given }: Parsed): Style {
  let indent = '  ';
  for (const { name, value } of given) {
    const width = Number.parseInt(value, 10) || 0;
    if (name === 'indent' && (width < -1 || width > WIDEST_INDENT)) {
      throw new UsageError(`--indent takes a number between -1 and ${WIDEST_INDENT}`);
    }
    if (name === 'compact' || name === 'indent') indent = width < 0 ? '\t' : ' '.repeat(width);
    if (name === 'tab') indent = '\t';
  }
  const colour = !options.monochrome && (options.colour || proc.screen !== undefined);
  return { indent, colour, sortKeys: options.sortKeys, ascii: options.ascii };
}

export function* readInvocation(proc: Proc, words: readonly Bytes[]): Run<Invocation> {
  const { named, rest } = yield* takeNamed(proc, words);
  const parse = (some: readonly Bytes[]): Parsed => parseArguments(GRAMMAR, [proc.name, ...some]);
  const parsed = parse(rest);
  const { options } = parsed;
  const [filter = '.', ...operands] = parsed.operands;
  const switchAt = rest.findIndex((word) => word === '--args' || word === '--jsonargs');
  const paths = switchAt < 0 ? operands : parse(rest.slice(0, switchAt)).operands.slice(1);
  const positional = operands
    .slice(paths.length)
    .map((word) => (options.jsonargs ? jsonArgument(proc, '--jsonargs', word) : decodeUtf8(word)));
  const program = decodeUtf8(options.fromFile ? yield* readFile(proc, filter) : filter);
  const variables = new Map([...named, ['ARGS', objectOf({ positional, named })]]);
  return { options, style: styleOf(proc, parsed), program, paths, variables };
}
