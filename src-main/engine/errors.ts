import { distance } from 'fastest-levenshtein';

/** Something the user can put right, such as a bad file or an unknown name. The message is written for them. */
export class UserError extends Error {}

/** A named limit of the simulator was reached. It ends the command line, and the episode goes on. */
export class LimitError extends Error {}

/** A form that the real tool has and ours lacks. It must fail aloud, never be ignored. */
export class NotSimulated extends Error {
  constructor(what: string) {
    super(`${what} is not simulated`);
  }
}

/** Up to three known names that `word` may have been meant as, nearest first. */
export function nearest(word: string, known: Iterable<string>): string[] {
  const typed = word.toLowerCase().slice(0, 100);
  return [...known]
    .map((name) => ({ name, edits: name.includes(typed) ? 0 : distance(typed, name) }))
    .sort((a, b) => a.edits - b.edits)
    .slice(0, 3)
    .map(({ name }) => name);
}
