import type { Bytes } from '../text/bytes.ts';

const CONTROL = /[\0-\x1f\x7f]/;
const SPECIAL = /[ !"$&'()*,;<>?[\\\]^`{|}]|^[#~]/g;
const NAMED_ESCAPES = new Map(
  Object.entries({
    '\x07': 'a',
    '\b': 'b',
    '\t': 't',
    '\n': 'n',
    '\v': 'v',
    '\f': 'f',
    '\r': 'r',
    '\x1b': 'E',
    '\\': '\\',
    "'": "'",
  }),
);

function ansiQuoted(text: Bytes): Bytes {
  const escaped = (char: Bytes): Bytes =>
    `\\${NAMED_ESCAPES.get(char) ?? char.charCodeAt(0).toString(8).padStart(3, '0')}`;
  return `$'${text.replace(/[\0-\x1f\x7f\\']/g, escaped)}'`;
}

export const singleQuoted = (text: Bytes): Bytes => `'${text.replaceAll("'", `'\\''`)}'`;

/** As `${name@Q}` gives it. */
export const alwaysQuoted = (text: Bytes): Bytes => (CONTROL.test(text) ? ansiQuoted(text) : singleQuoted(text));

/** As `set -x` and `set` show a word. */
export const quotedIfNeeded = (text: Bytes): Bytes =>
  /^[\w@%+=:,./\x80-\xff-][\w@%+=:,./#~\x80-\xff-]*$/.test(text) ? text : alwaysQuoted(text);

/** As `declare -p` shows a value. */
export const doubleQuoted = (text: Bytes): Bytes =>
  CONTROL.test(text) ? ansiQuoted(text) : `"${text.replace(/["$`\\]/g, '\\$&')}"`;

/** As `printf %q` gives it. */
export const backslashQuoted = (text: Bytes): Bytes =>
  text === '' || CONTROL.test(text) ? alwaysQuoted(text) : text.replace(SPECIAL, '\\$&');
