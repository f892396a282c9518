import type { Proc } from '../kernel/proc.ts';
import type { Run } from '../kernel/run.ts';

/** A failure in the manner of systemd's tools and `ip`: a whole sentence, without the program's name in front. */
export class Refusal extends Error {
  readonly status: number;

  constructor(message: string, status = 1) {
    super(message);
    this.status = status;
  }
}

export function* reportingRefusal(proc: Proc, run: Run): Run {
  try {
    return yield* run;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    proc.printError(`${error.message}\n`);
    return error.status;
  }
}
