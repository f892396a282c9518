import { NotSimulated } from '../errors.ts';
import { BYTES_PER_WORK } from '../limits.ts';
import type { Bytes } from '../text/bytes.ts';
import { compileRegex, type Regex, RegexError } from '../text/regex/index.ts';
import { DAY } from '../text/time.ts';
import { type Database, SqlError, type Typed, type Value } from './model.ts';
import { DISTINCT_FROM, NOT_DISTINCT_FROM } from './parse.ts';
import { adapt, cast, type Term } from './scope.ts';
import { areAlike, compare, isNumber, isTime, roundTo, typeName } from './values.ts';

const TEXT: Typed = { type: 'text' };
const NO_SUCH_OPERATOR =
  'No operator matches the given name and argument types. You might need to add explicit type casts.';

const COMPARISONS = new Map<string, (order: number) => boolean>([
  ['=', (order) => order === 0],
  ['!=', (order) => order !== 0],
  ['<', (order) => order < 0],
  ['<=', (order) => order <= 0],
  ['>', (order) => order > 0],
  ['>=', (order) => order >= 0],
]);

function divisor(value: number): number {
  if (value === 0) throw new SqlError('division by zero');
  return value;
}

const ARITHMETIC = new Map<string, (a: number, b: number) => number>([
  ['+', (a, b) => a + b],
  ['-', (a, b) => a - b],
  ['*', (a, b) => a * b],
  ['/', (a, b) => a / divisor(b)],
  ['%', (a, b) => a % divisor(b)],
]);

const noOperator = (op: string, left: Term, right: Term): SqlError =>
  new SqlError(`operator does not exist: ${typeName(left)} ${op === '!=' ? '<>' : op} ${typeName(right)}`, {
    hint: NO_SUCH_OPERATOR,
  });

/** NULL in, NULL out. */
function strict(typed: Typed, left: Term, right: Term, apply: (a: Value, b: Value) => Value): Term {
  const run = (): Value => {
    const a = left.run();
    const b = right.run();
    return a === null || b === null ? null : apply(a, b);
  };
  return { ...typed, run };
}

export function regexFor(source: Bytes, ignoreCase: boolean, database: Database): Regex {
  try {
    return compileRegex(source, { flavour: 'perl', dotAll: true, ignoreCase }, (work) => database.spend(work));
  } catch (error) {
    throw error instanceof RegexError ? new SqlError(`invalid regular expression: ${error.message}`) : error;
  }
}

function likeAsRegex(pattern: Bytes): Bytes {
  const body = pattern.replace(/\\.|%+|./gs, (piece) => {
    if (piece === '_') return '.';
    return piece[0] === '%' ? '.*' : piece.slice(-1).replace(/[!-/:-@[-^`{-~]/, '\\$&');
  });
  return `^${body}\\z`;
}

function match(op: string, left: Term, right: Term, database: Database): Term {
  if (!areAlike(left.type, 'text') || !areAlike(right.type, 'text')) throw noOperator(op, left, right);
  const negated = /^(NOT|!)/.test(op);
  let last: { pattern: Value; regex: Regex } | undefined;
  return strict({ type: 'boolean' }, left, right, (text, pattern) => {
    if (last?.pattern !== pattern) {
      const source = op.includes('LIKE') ? likeAsRegex(String(pattern)) : String(pattern);
      last = { pattern, regex: regexFor(source, /ILIKE|\*/.test(op), database) };
    }
    return last.regex.test(String(text)) !== negated;
  });
}

function arithmeticType(op: string, left: Typed, right: Typed): Typed | undefined {
  const adds = op === '+' || op === '-';
  if (left.type === 'integer' && right.type === 'integer') return { type: 'integer' };
  if (isNumber(left.type) && isNumber(right.type)) {
    const [a, b] = [left, right].map(({ type, scale }) => (type === 'integer' ? 0 : scale));
    if (op === '/' || a === undefined || b === undefined) return { type: 'numeric' };
    return { type: 'numeric', scale: op === '*' ? a + b : Math.max(a, b) };
  }
  if (left.type === 'pg_lsn' && right.type === 'pg_lsn' && op === '-') return { type: 'numeric' };
  const moved = (time: Typed): Typed => ({ type: time.type === 'date' ? 'timestamp' : time.type });
  if (isTime(left.type) && isTime(right.type) && op === '-') return { type: 'interval' };
  if (isTime(left.type) && right.type === 'interval' && adds) return moved(left);
  if (left.type === 'interval' && isTime(right.type) && op === '+') return moved(right);
  if (left.type === 'interval' && (adds ? right.type === 'interval' : isNumber(right.type) && op !== '%'))
    return { type: 'interval' };
  return isNumber(left.type) && right.type === 'interval' && op === '*' ? { type: 'interval' } : undefined;
}

function arithmetic(op: string, left: Term, right: Term, apply: (a: number, b: number) => number): Term {
  if (left.type === 'date' && right.type === 'integer' && (op === '+' || op === '-'))
    return strict({ type: 'date' }, left, right, (a, b) => apply(Number(a), Number(b) * DAY));
  if (left.type === 'date' && right.type === 'date' && op === '-')
    return strict({ type: 'integer' }, left, right, (a, b) => apply(Number(a), Number(b)) / DAY);
  const typed = arithmeticType(op, left, right);
  if (!typed) throw noOperator(op, left, right);
  return strict(typed, left, right, (a, b) => {
    const result = apply(Number(a), Number(b));
    if (!(Math.abs(result) <= Number.MAX_SAFE_INTEGER)) throw new NotSimulated('a number beyond 2^53');
    return typed.type === 'integer' ? Math.trunc(result) + 0 : roundTo(result, typed.scale);
  });
}

/** AND and OR in three-valued logic. `decisive` is the value that settles it. */
export function junction(decisive: boolean, terms: readonly Term[]): Term {
  const run = (): Value => {
    let result: Value = !decisive;
    for (const term of terms) {
      const value = term.run();
      if (value === decisive) return decisive;
      if (value === null) result = null;
    }
    return result;
  };
  return { type: 'boolean', run };
}

export function negation(term: Term): Term {
  const run = (): Value => {
    const value = term.run();
    return value === null ? null : !value;
  };
  return { type: 'boolean', run };
}

export function condition(term: Term, clause: string, database: Database): Term {
  if (areAlike(term.type, 'boolean')) return adapt(term, { type: 'boolean' }, database);
  throw new SqlError(`argument of ${clause} must be type boolean, not type ${typeName(term)}`);
}

export function operate(op: string, first: Term, second: Term, database: Database): Term {
  if (op === 'AND' || op === 'OR')
    return junction(op === 'OR', [condition(first, op, database), condition(second, op, database)]);
  if (/LIKE|~/.test(op)) return match(op, first, second, database);
  if (op === '||' && first.type !== 'array' && second.type !== 'array')
    return strict(TEXT, cast(first, TEXT, database), cast(second, TEXT, database), (a, b) => {
      database.spend((String(a).length + String(b).length) / BYTES_PER_WORK);
      return `${a}${b}`;
    });
  if (op === 'AT TIME ZONE' && isTime(first.type) && /^utc$/i.test(String(second.constant)))
    return { type: first.type === 'timestamptz' ? 'timestamp' : 'timestamptz', run: first.run };
  const left = adapt(first, second, database);
  const right = adapt(second, isTime(first.type) && op === '+' ? { type: 'interval' } : first, database);
  const apply = ARITHMETIC.get(op);
  if (apply) return arithmetic(op, left, right, apply);
  const holds = COMPARISONS.get(op);
  if (!holds && op !== DISTINCT_FROM && op !== NOT_DISTINCT_FROM) throw new NotSimulated(`this use of ${op}`);
  if (!areAlike(left.type, right.type)) throw noOperator(holds ? op : '=', left, right);
  if (holds) return strict({ type: 'boolean' }, left, right, (a, b) => holds(compare(a, b)));
  return { type: 'boolean', run: () => (compare(left.run(), right.run()) !== 0) === (op === DISTINCT_FROM) };
}
