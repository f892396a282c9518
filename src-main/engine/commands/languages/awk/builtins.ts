import { NotSimulated } from '#engine/errors.ts';
import { BYTES_PER_WORK } from '#engine/limits.ts';
import { type Bytes, lowerCase, upperCase, wordsOf } from '#engine/text/bytes.ts';
import type { RegexMatch } from '#engine/text/regex/index.ts';
import { SECOND, strftime } from '#engine/text/time.ts';
import { chance } from '#engine/world/chance.ts';
import type { Thunk } from './code.ts';
import type { ExpressionCompiler } from './compile-expression.ts';
import { formatValues } from './format.ts';
import { sortedEntries } from './ordering.ts';
import type { Runtime } from './runtime.ts';
import { splitByContent, splitText } from './splitting.ts';
import { substitute } from './substitute.ts';
import { type Call, constant, type Expression, isPlace, type Place, syntaxError, WHOLE_RECORD } from './syntax.ts';
import { comparableNumber, fillTable, Input, scalarIn, type Table, UNSET, type Value } from './values.ts';

interface Builtin {
  least: number;
  most: number;
  compile(compiler: ExpressionCompiler, call: Call): Thunk;
}

const CALL_WORK = 0.5;
const ELEMENT_WORK = 1.2;
const DATE_WORK = 10;
const COPIED_BYTES_PER_WORK = 1024;
const EMPTY = constant('');
const FS: Expression = { kind: 'variable', name: 'FS' };

/** A function of plain values. */
function plain(least: number, most: number, compute: (runtime: Runtime, values: Value[]) => Value): Builtin {
  const compile = (compiler: ExpressionCompiler, call: Call): Thunk => {
    const args = compiler.values(call.args);
    return () => {
      compiler.runtime.spend(CALL_WORK);
      return compute(
        compiler.runtime,
        args.map((arg) => arg()),
      );
    };
  };
  return { least, most, compile };
}

function numeric(arity: number, compute: (a: number, b: number) => number): Builtin {
  return plain(arity, arity, (runtime, [a = 0, b = 0]) => compute(runtime.number(a), runtime.number(b)));
}

function bitwise(compute: (a: bigint, b: bigint) => bigint): Builtin {
  const whole = (value: number): bigint => BigInt(Number.isFinite(value) ? Math.trunc(value) : 0);
  return numeric(2, (a, b) => Number(BigInt.asUintN(64, compute(whole(a), whole(b)))));
}

function recasing(change: (text: Bytes) => Bytes): Builtin {
  return plain(1, 1, (runtime, [value = '']) => {
    const text = runtime.text(value);
    runtime.spend(text.length / 4);
    return change(text);
  });
}

function placeAt({ name, args, line }: Call, index: number): Place {
  const arg = args[index];
  if (arg && isPlace(arg)) return arg;
  throw syntaxError(line, `argument ${index + 1} of ${name} must be a variable`);
}

function substr(runtime: Runtime, [value = '', from = 1, count = Infinity]: Value[]): Bytes {
  const text = runtime.peekText(value);
  runtime.spend(text.length / COPIED_BYTES_PER_WORK);
  const start = Math.max(1, Math.trunc(runtime.number(from))) - 1;
  return text.slice(start, start + Math.max(0, Math.trunc(runtime.number(count))));
}

function length(compiler: ExpressionCompiler, { args: [arg = WHOLE_RECORD] }: Call): Thunk {
  const cell = compiler.argument(arg);
  return () => {
    const { value } = cell();
    return value instanceof Map ? value.size : compiler.runtime.peekText(value).length;
  };
}

function typeOf(compiler: ExpressionCompiler, { args: [arg = EMPTY] }: Call): Thunk {
  const cell = compiler.argument(arg);
  return () => {
    const { value } = cell();
    if (value instanceof Map) return 'array';
    if (typeof value !== 'object') return typeof value;
    if (value === UNSET) return 'untyped';
    return comparableNumber(new Input(compiler.runtime.text(value))) === undefined ? 'string' : 'strnum';
  };
}

function isArray(compiler: ExpressionCompiler, call: Call): Thunk {
  const type = typeOf(compiler, call);
  return () => Number(type() === 'array');
}

function fillWithPieces(runtime: Runtime, table: Table, pieces: readonly Bytes[]): number {
  runtime.spend(1 + pieces.length * ELEMENT_WORK);
  return fillTable(
    table,
    pieces.map((piece) => new Input(piece)),
  );
}

function split(compiler: ExpressionCompiler, call: Call): Thunk {
  const [subject = EMPTY, , by = FS, separators] = call.args;
  if (separators) throw new NotSimulated('the fourth argument of split');
  const text = compiler.text(subject);
  const table = compiler.table(placeAt(call, 1));
  const separator =
    by.kind === 'regex' && by.source !== '' ? compiler.regex(by) : compiler.text(by.kind === 'regex' ? EMPTY : by);
  return () => fillWithPieces(compiler.runtime, table(), splitText(compiler.runtime, text(), separator()));
}

function patsplit(compiler: ExpressionCompiler, call: Call): Thunk {
  const [subject = EMPTY, , pattern = EMPTY] = call.args;
  const text = compiler.text(subject);
  const table = compiler.table(placeAt(call, 1));
  const regex = compiler.regex(pattern);
  return () => fillWithPieces(compiler.runtime, table(), splitByContent(text(), regex()));
}

function sub(compiler: ExpressionCompiler, call: Call): Thunk {
  const { runtime } = compiler;
  const [pattern = EMPTY, by = EMPTY, subject] = call.args;
  const regex = compiler.regex(pattern);
  const replacement = compiler.text(by);
  const cell = compiler.cell(subject ? placeAt(call, 2) : WHOLE_RECORD);
  const which = call.name === 'gsub' ? 'all' : 1;
  return () => {
    const how = { regex: regex(), replacement: replacement(), which, hasGroups: false } as const;
    const target = cell();
    const { result, count } = substitute(runtime, runtime.text(scalarIn(target)), how);
    if (count > 0) target.value = result;
    return count;
  };
}

function gensub(compiler: ExpressionCompiler, { args }: Call): Thunk {
  const { runtime } = compiler;
  const [pattern = EMPTY, by = EMPTY, choice = EMPTY, subject = WHOLE_RECORD] = args;
  const regex = compiler.regex(pattern);
  const texts = compiler.inOrder([by, choice, subject], (arg) => compiler.text(arg));
  return () => {
    const [replacement = '', chosen = '', text = ''] = texts.map((thunk) => thunk());
    const which = /^g/i.test(chosen) ? 'all' : runtime.number(chosen);
    return substitute(runtime, text, { regex: regex(), replacement, which, hasGroups: true }).result;
  };
}

function storeGroups(runtime: Runtime, table: Table, found: RegexMatch | null): void {
  table.clear();
  for (const [index, group] of found?.groups.entries() ?? []) {
    if (group === undefined) continue;
    const prefix = index + runtime.setting('SUBSEP');
    runtime.element(table, String(index)).value = new Input(group);
    runtime.element(table, `${prefix}start`).value = (found?.offsets[index] ?? 0) + 1;
    runtime.element(table, `${prefix}length`).value = group.length;
  }
}

function match(compiler: ExpressionCompiler, call: Call): Thunk {
  const { runtime } = compiler;
  const [subject = EMPTY, pattern = EMPTY, groups] = call.args;
  const text = compiler.text(subject);
  const regex = compiler.regex(pattern);
  const table = groups && compiler.table(placeAt(call, 2));
  return () => {
    const found = regex().exec(text());
    const start = found ? found.start + 1 : 0;
    runtime.special.RSTART.value = start;
    runtime.special.RLENGTH.value = found ? found.end - found.start : -1;
    if (table) storeGroups(runtime, table(), found);
    return start;
  };
}

function asort(compiler: ExpressionCompiler, call: Call): Thunk {
  const sortsKeys = call.name === 'asorti';
  const source = compiler.table(placeAt(call, 0));
  const destination = call.args[1] ? compiler.table(placeAt(call, 1)) : source;
  const order = compiler.text(call.args[2] ?? constant(sortsKeys ? '@ind_str_asc' : '@val_type_asc'));
  return () => {
    const entries = sortedEntries(compiler.runtime, source(), order());
    compiler.runtime.spend(entries.length * ELEMENT_WORK);
    return fillTable(
      destination(),
      entries.map(([key, cell]) => (sortsKeys ? key : cell.value)),
    );
  };
}

function waiting(action: 'system' | 'close'): Builtin {
  const compile = (compiler: ExpressionCompiler, { args: [arg = EMPTY] }: Call): Thunk => {
    const name = compiler.text(arg);
    return compiler.code.waitFor(() => compiler.runtime.channels[action](name()));
  };
  return { least: 1, most: 1, compile };
}

const systime = ({ proc }: Runtime): number => Math.floor(proc.world.now / SECOND);

function srand(runtime: Runtime, [seed = systime(runtime)]: Value[]): number {
  const previous = runtime.random.seed;
  runtime.random.seed = runtime.number(seed);
  runtime.random.draws = 0;
  return previous;
}

function formatTime(runtime: Runtime, [format = '%a %b %e %H:%M:%S %Z %Y', time = systime(runtime)]: Value[]): Bytes {
  const pattern = runtime.text(format);
  runtime.spend(DATE_WORK + pattern.length * 4);
  return strftime(pattern, runtime.number(time) * SECOND);
}

function mktime(runtime: Runtime, [value = '']: Value[]): number {
  const text = runtime.text(value);
  runtime.spend(DATE_WORK + text.length / BYTES_PER_WORK);
  const [year = NaN, month = NaN, day, hour, minute, second] = wordsOf(text)
    .slice(0, 6)
    .map((word) => Number.parseInt(word, 10));
  const time = Date.UTC(year, month - 1, day, hour, minute, second);
  return Number.isNaN(time) ? -1 : time / SECOND;
}

function strtonum(runtime: Runtime, [value = 0]: Value[]): number {
  const text = runtime.text(value);
  if (/^0x[\da-f]/i.test(text)) return Number.parseInt(text, 16);
  return /^0[0-7]+$/.test(text) ? Number.parseInt(text, 8) : runtime.number(value);
}

function index(runtime: Runtime, values: Value[]): number {
  const [text = '', part = ''] = values.map((value) => runtime.foldCase(runtime.text(value)));
  return text.indexOf(part) + 1;
}

function fflush({ channels }: Runtime): number {
  channels.flush();
  return 0;
}

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  Object.entries({
    length: { least: 0, most: 1, compile: length },
    substr: plain(2, 3, substr),
    index: plain(2, 2, index),
    split: { least: 2, most: 4, compile: split },
    patsplit: { least: 3, most: 3, compile: patsplit },
    sub: { least: 2, most: 3, compile: sub },
    gsub: { least: 2, most: 3, compile: sub },
    gensub: { least: 3, most: 4, compile: gensub },
    match: { least: 2, most: 3, compile: match },
    sprintf: plain(1, Infinity, (runtime, [format = '', ...values]) =>
      formatValues(runtime, runtime.text(format), values),
    ),
    tolower: recasing(lowerCase),
    toupper: recasing(upperCase),
    asort: { least: 1, most: 3, compile: asort },
    asorti: { least: 1, most: 3, compile: asort },
    typeof: { least: 1, most: 1, compile: typeOf },
    isarray: { least: 1, most: 1, compile: isArray },
    strtonum: plain(1, 1, strtonum),
    int: numeric(1, Math.trunc),
    sqrt: numeric(1, Math.sqrt),
    exp: numeric(1, Math.exp),
    log: numeric(1, Math.log),
    sin: numeric(1, Math.sin),
    cos: numeric(1, Math.cos),
    atan2: numeric(2, Math.atan2),
    and: bitwise((a, b) => a & b),
    or: bitwise((a, b) => a | b),
    xor: bitwise((a, b) => a ^ b),
    lshift: bitwise((a, b) => a << (b % 64n)),
    rshift: bitwise((a, b) => a >> (b % 64n)),
    rand: plain(0, 0, ({ random }) => chance(random.seed, 'awk', random.draws++)),
    srand: plain(0, 1, srand),
    systime: plain(0, 0, systime),
    strftime: plain(0, 3, formatTime),
    mktime: plain(1, 2, mktime),
    system: waiting('system'),
    close: waiting('close'),
    fflush: plain(0, 1, fflush),
  }),
);

export function compileBuiltin(compiler: ExpressionCompiler, call: Call): Thunk {
  const builtin = BUILTINS.get(call.name);
  if (builtin && call.args.length >= builtin.least && call.args.length <= builtin.most)
    return builtin.compile(compiler, call);
  throw syntaxError(call.line, `wrong number of arguments in call to ${call.name}`);
}
