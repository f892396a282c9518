import type { Bytes } from '../text/bytes.ts';
import { ShellArray } from './arrays.ts';
import { doubleQuoted } from './quoting.ts';
import type { ShellFunction } from './shell.ts';
import { unparse } from './unparse.ts';
import type { Variable } from './variables.ts';

/** The letters of a variable's attributes, in the order that `declare -p` gives them. */
export function flagsOf({ value, attributes }: Variable): string {
  const letters = [...'inrxlu'].filter((letter) => attributes.includes(letter)).join('');
  if (!(value instanceof ShellArray)) return letters;
  return (value.associative ? 'A' : 'a') + letters;
}

export function arrayText(array: ShellArray): Bytes {
  const elements = array.keys().map((key) => {
    return `[${/^[\w./:@%+,=-]+$/.test(key) ? key : doubleQuoted(key)}]=${doubleQuoted(array.get(key) ?? '')}`;
  });
  return `(${elements.join(' ')}${array.associative && array.size > 0 ? ' ' : ''})`;
}

export function declarationOf(name: string, variable: Variable): Bytes {
  const { value } = variable;
  const start = `declare -${flagsOf(variable) || '-'} ${name}`;
  if (value === undefined) return start;
  return `${start}=${value instanceof ShellArray ? arrayText(value) : doubleQuoted(value)}`;
}

export function definitionOf({ node }: ShellFunction): Bytes {
  const { name, body } = node;
  if (body.type !== 'BraceGroup') return unparse(node);
  const statements = unparse(body).split('\n').slice(1, -1);
  const hasDocument = statements.some((line) => line.includes('<<'));
  const lines = statements.map((line) => (hasDocument ? line : line.replace(/^ +/, '$&$&')));
  return [`${name.text} () `, '{ ', ...lines, '}'].join('\n');
}

/** How `export -f` hands a function to another bash. */
export const EXPORTED_FUNCTION = /^BASH_FUNC_(.+)%%$/;
export const exportedName = (name: string): string => `BASH_FUNC_${name}%%`;
