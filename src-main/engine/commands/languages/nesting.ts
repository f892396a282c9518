import { LimitError } from '#engine/errors.ts';
import { PROGRAM_NESTING } from '#engine/limits.ts';

/** Keeps a recursive parser or compiler from overflowing the real stack. */
export class Nesting {
  #depth = 0;

  within<Result>(descend: () => Result): Result {
    if (this.#depth >= PROGRAM_NESTING) {
      throw new LimitError(`the program is nested more than ${PROGRAM_NESTING} deep (the program nesting limit)`);
    }
    this.#depth++;
    try {
      return descend();
    } finally {
      this.#depth--;
    }
  }
}
