import { MESSAGE_CHARS } from '#shared/limits.ts';
import { CommandError } from '../kernel/run.ts';

export const MISUSE = 2;

export const plainLine = (text: string): string => text.replace(/[\0-\x1f\x7f-\x9f]+/g, ' ').trim();

/** A player's words as one line of plain text. `needed` is the usage to show if there are none. */
export function messageOf(words: readonly string[], needed: string | null): string {
  const text = plainLine(words.join(' '));
  if (text === '' && needed) throw new CommandError(`usage: ${needed}`, MISUSE);
  if (text.length > MESSAGE_CHARS)
    throw new CommandError(`a message holds at most ${MESSAGE_CHARS} characters`, MISUSE);
  return text;
}

/** Narrow enough for a small window with a large font. */
export function wrapped(text: string): string {
  return text.replace(/(.{1,66})(?: +|$)/gm, '$1\n').replaceAll('\n\n', '\n');
}
