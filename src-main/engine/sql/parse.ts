import { type PGNode, parse, type Statement } from 'pgsql-ast-parser';
import { LimitError, NotSimulated } from '../errors.ts';
import { PROGRAM_NESTING } from '../limits.ts';
import { type Bytes, lowerCase, upperCase } from '../text/bytes.ts';
import { SqlError } from './model.ts';
import { type Token, tokensOf } from './tokens.ts';

const WORK_PER_TOKEN = 1500;
/** The parser lacks IS [NOT] DISTINCT FROM, so two operators that mean nothing here stand in for it. */
export const DISTINCT_FROM = '?|';
export const NOT_DISTINCT_FROM = '?&';

const UNREAD_WORDS =
  /^(intersect|except|natural|window|similar|collate|tablesample|fetch|escape|rollup|symmetric|only|using|both|leading|trailing|partition|rows|recursive)$/;
const BEFORE_A_VALUE = /^(select|where|and|or|not|when|then|else|by|limit|offset|between|having|on|default)$/;
const INTERVAL_FIELDS = /^(second|minute|hour|day|month|year)$/;
const RESERVED_LABELS = /^(user|table|column|end|order|group|desc|limit|offset|default|all|from|to|when|left|right)$/;

/** A numeric literal keeps the number of digits that it was written with. */
export interface Written {
  scale?: number;
}

export const positionOf = (node: PGNode): number | undefined => node._location?.start;

export const syntaxError = (token: Token | undefined, end: number): SqlError =>
  token
    ? new SqlError(`syntax error at or near "${token.text}"`, { position: token.at })
    : new SqlError('syntax error at end of input', { position: end });

function endsValue(token: Token | undefined): boolean {
  if (token?.kind === 'word') return !BEFORE_A_VALUE.test(lowerCase(token.text));
  return token !== undefined && (token.kind !== 'symbol' || ')]'.includes(token.text));
}

/** A token in a spelling that the parser reads rightly. */
function respell(tokens: readonly Token[], index: number, { kind, text }: Token): Bytes {
  const word = (offset: number): string => lowerCase(tokens[index + offset]?.text ?? '');
  if (kind === 'open')
    throw new SqlError(`unterminated quoted string at or near "${text}"`, { position: tokens[index]?.at });
  if (kind === 'number' && /e/i.test(text)) throw new NotSimulated('a number with an exponent');
  if (word(-1) === 'interval' && INTERVAL_FIELDS.test(word(1)) && /^'\d+'$/.test(text))
    return `${text.slice(0, -1)} ${word(1)}'`;
  if (word(-2) === 'interval' && INTERVAL_FIELDS.test(word(0)) && /^'\d+'$/.test(word(-1))) return '';
  if (text === '?') throw new NotSimulated('the operator ?');
  if (text === '-' && endsValue(tokens[index - 1])) return '- ';
  if (kind === 'string' && text[0] === '$') return `'${text.replace(/^\$\w*\$|\$\w*\$$/g, '').replaceAll("'", "''")}'`;
  if (kind === 'word' && word(-1) === 'as' && RESERVED_LABELS.test(word(0))) return `"${word(0)}"`;
  for (let back = 0; back < 4 && kind === 'word'; back++) {
    if (word(-back) !== 'is') continue;
    const phrase = [1, 2, 3].map((offset) => word(offset - back)).join(' ');
    if (phrase === 'not distinct from') return back === 0 ? NOT_DISTINCT_FROM : '';
    if (phrase.startsWith('distinct from ') && back < 3) return back === 0 ? DISTINCT_FROM : '';
  }
  return text;
}

/** Points every node back at the text as it was typed. */
function relocate(node: unknown, origins: ReadonlyMap<number, Token>, depth: number): void {
  if (typeof node !== 'object' || node === null) return;
  if (depth > PROGRAM_NESTING) throw new LimitError(`SQL may nest ${PROGRAM_NESTING} levels deep`);
  const located: PGNode & Written & { type?: string } = node;
  for (const [name, child] of Object.entries(node)) if (name !== '_location') relocate(child, origins, depth + 1);
  if (!located._location) return;
  const { start, end } = located._location;
  const token = origins.get(start);
  if (located.type === 'numeric') {
    const digits = token?.kind === 'number' ? token : origins.get(start + 1);
    located.scale = digits?.text.split('.')[1]?.length;
  }
  located._location = { start: token?.at ?? start, end };
}

/** Parses one statement. Throws `SqlError` or `NotSimulated`. */
export function parseSql(text: Bytes, spend: (work: number) => void): Statement {
  const tokens = [...tokensOf(text)];
  spend(tokens.length * WORK_PER_TOKEN);
  const origins = new Map<number, Token>();
  let source = '';
  for (const [index, token] of tokens.entries()) {
    const previous = tokens[index - 1];
    if (previous && previous.at + previous.text.length < token.at) source += ' ';
    origins.set(source.length, token);
    source += respell(tokens, index, token);
  }
  let statement: Statement | undefined;
  try {
    [statement] = parse(source, { locationTracking: true });
  } catch (error) {
    const unread = tokens.find((token) => token.kind === 'word' && UNREAD_WORDS.test(lowerCase(token.text)));
    if (unread) throw new NotSimulated(`this use of ${upperCase(unread.text)}`);
    const { token, message } = error as Error & { token?: { offset?: number } };
    if (message.startsWith('Unexpected end')) throw syntaxError(undefined, text.length);
    const offset = token?.offset;
    if (offset === undefined) throw new NotSimulated('this syntax');
    throw syntaxError([...origins].findLast(([at]) => at <= offset)?.[1], text.length);
  }
  if (!statement) throw syntaxError(undefined, text.length);
  relocate(statement, origins, 0);
  return statement;
}
