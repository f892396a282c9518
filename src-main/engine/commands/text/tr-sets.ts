import { CommandError } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { CONTROL_ESCAPES, checkedWidth } from '../../text/printf.ts';

export const ALL_BYTES: Bytes = String.fromCharCode(...Array(256).keys());

const CLASSES = new Map([
  ['alnum', /[A-Za-z\d]/g],
  ['alpha', /[A-Za-z]/g],
  ['blank', /[ \t]/g],
  ['cntrl', /[\0-\x1f\x7f]/g],
  ['digit', /\d/g],
  ['graph', /[!-~]/g],
  ['lower', /[a-z]/g],
  ['print', /[ -~]/g],
  ['punct', /[!-/:-@[-`{-~]/g],
  ['space', /[ \t-\r]/g],
  ['upper', /[A-Z]/g],
  ['xdigit', /[\dA-Fa-f]/g],
]);

const ONE = String.raw`\\[0-3][0-7]{2}|\\[0-7]{1,2}|\\.|.`;
const ELEMENT = new RegExp(String.raw`\[:(\w*):\]|\[=(${ONE})=\]|\[(${ONE})\*(\d*)\]|(${ONE})(?:-(${ONE}))?`, 'gs');

function byteOf(text: Bytes): Bytes {
  if (text.length === 1) return text;
  const name = text.slice(1);
  return /^[0-7]/.test(name) ? String.fromCharCode(Number.parseInt(name, 8)) : (CONTROL_ESCAPES[name] ?? name);
}

function classOf(name: string): Bytes {
  const members = CLASSES.get(name);
  if (!members) throw new CommandError(`invalid character class '${name}'`);
  return ALL_BYTES.match(members)?.join('') ?? '';
}

function rangeOf(first: Bytes, last: Bytes): Bytes {
  if (last < first)
    throw new CommandError(`range-endpoints of '${first}-${last}' are in reverse collating sequence order`);
  return ALL_BYTES.slice(first.charCodeAt(0), last.charCodeAt(0) + 1);
}

/** Spells out a set. `[c*]` fills it up to `fullLength`, which only the second set has. */
export function expandSet(source: Bytes, fullLength?: number): Bytes {
  let set = '';
  let filling: { at: number; byte: Bytes } | undefined;
  for (const [, name, equivalent, repeated, times = '', first = '', last] of source.matchAll(ELEMENT)) {
    const count = Number.parseInt(times || '0', times.startsWith('0') ? 8 : 10) || 0;
    if (name !== undefined) set += classOf(name);
    else if (repeated && count === 0) filling = { at: set.length, byte: byteOf(repeated) };
    else if (repeated) set += byteOf(repeated).repeat(checkedWidth(count));
    else set += rangeOf(byteOf(equivalent ?? first), byteOf(equivalent ?? last ?? first));
    checkedWidth(set.length);
  }
  if (!filling) return set;
  if (fullLength === undefined) throw new CommandError('the [c*] repeat construct may not appear in string1');
  return set.slice(0, filling.at) + filling.byte.repeat(Math.max(0, fullLength - set.length)) + set.slice(filling.at);
}
