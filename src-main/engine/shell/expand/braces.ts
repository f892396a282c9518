import type { Word, WordPart } from 'unbash';
import { LimitError } from '../../errors.ts';
import { BYTES_PER_WORK, SHELL_NESTING } from '../../limits.ts';
import type { Bytes } from '../../text/bytes.ts';
import { refuseIfTooMany } from './pieces.ts';

const SEQUENCE = /^(?:([-+]?\d{1,15})\.\.([-+]?\d{1,15})|([A-Za-z])\.\.([A-Za-z]))(?:\.\.([-+]?\d{1,15}))?$/;
const WORD_WORK = 2;

type Spend = (work: number) => void;

/** The text of the parts with everything quoted or substituted blanked out, so that only real braces and commas show. */
function maskOf(parts: readonly WordPart[]): Bytes {
  const masked = parts.map((part) => {
    if (part.type === 'BraceExpansion' && part.parts) return `{${maskOf(part.parts)}}`;
    const isOpen = part.type === 'Literal' || part.type === 'BraceExpansion';
    return isOpen ? part.text.replace(/\\./gs, '__') : '_'.repeat(part.text.length);
  });
  return masked.join('');
}

function sequence(text: Bytes, spend: Spend): Bytes[] | undefined {
  const match = SEQUENCE.exec(text);
  if (!match) return undefined;
  const [, from = '', to = '', fromLetter, toLetter, stride] = match;
  const first = fromLetter?.charCodeAt(0) ?? Number(from);
  const last = toLetter?.charCodeAt(0) ?? Number(to);
  const step = (Math.abs(Number(stride ?? 1)) || 1) * (last < first ? -1 : 1);
  const length = Math.floor((last - first) / step) + 1;
  const width = /^-?0\d/.test(from) || /^-?0\d/.test(to) ? Math.max(from.length, to.length) : 0;
  refuseIfTooMany(length);
  spend(length * WORD_WORK);
  return Array.from({ length }, (_, index) => {
    const value = first + index * step;
    if (fromLetter) return String.fromCharCode(value).replace(/[\\`]/, '\\$&');
    return value < 0 ? `-${String(-value).padStart(width - 1, '0')}` : String(value).padStart(width, '0');
  });
}

/** Where the brace at `open` has its commas and its end, or nothing if it never closes. */
function boundariesOf(mask: Bytes, open: number, end: number): number[] {
  const boundaries = [open];
  let depth = 0;
  for (let at = open; at < end; at++) {
    depth += Number(mask[at] === '{') - Number(mask[at] === '}');
    if (depth === 0) return [...boundaries, at];
    if (depth === 1 && mask[at] === ',') boundaries.push(at);
  }
  return [];
}

export function expandBraces({ parts = [] }: Word, spend: Spend): Bytes[] {
  const text = parts.map((part) => part.text).join('');
  const mask = maskOf(parts);

  const choicesBetween = (boundaries: readonly number[], depth: number): Bytes[] | undefined => {
    const [open = 0, ...ends] = boundaries;
    if (ends.length < 2) return ends.length === 0 ? undefined : sequence(text.slice(open + 1, ends[0]), spend);
    return ends.flatMap((end, index) => expand((boundaries[index] ?? 0) + 1, end, depth + 1));
  };

  const expand = (start: number, end: number, depth: number): Bytes[] => {
    if (depth > SHELL_NESTING) throw new LimitError(`braces are nested over ${SHELL_NESTING} deep (the nesting limit)`);
    let words = [''];
    let done = start;
    for (
      let open = mask.indexOf('{', start);
      open >= 0 && open < end;
      open = mask.indexOf('{', Math.max(open + 1, done))
    ) {
      spend((end - open) / 8);
      const boundaries = boundariesOf(mask, open, end);
      const choices = choicesBetween(boundaries, depth);
      if (!choices) continue;
      refuseIfTooMany(words.length * choices.length);
      spend(words.length * choices.length * (WORD_WORK + text.length / BYTES_PER_WORK));
      const between = text.slice(done, open);
      words = words.flatMap((word) => choices.map((choice) => word + between + choice));
      done = (boundaries.at(-1) ?? open) + 1;
    }
    return words.map((word) => word + text.slice(done, end));
  };

  return expand(0, text.length, 0);
}
