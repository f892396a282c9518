import { CommandError } from '../kernel/run.ts';

export const MISUSE = 2;
const LONGEST_MESSAGE = 2000;

export const plainLine = (text: string): string => text.replace(/[\0-\x1f\x7f-\x9f]+/g, ' ').trim();

/** A player's words as one line of plain text. `needed` is the usage to show if there are none. */
export function messageOf(words: readonly string[], needed: string | null): string {
  const text = plainLine(words.join(' '));
  if (text === '' && needed) throw new CommandError(`usage: ${needed}`, MISUSE);
  if (text.length > LONGEST_MESSAGE)
    throw new CommandError(`a message holds at most ${LONGEST_MESSAGE} characters`, MISUSE);
  return text;
}
