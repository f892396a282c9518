import type { Signal } from '../world/signals.ts';

/**
 * How time passes for a player while their command waits for the clock. `instant` costs simulated time only, `sleep` is
 * fast-forwarded, and `follow` has no end of its own, so it runs at real pace until it is interrupted.
 */
export type Pace = 'instant' | 'sleep' | 'follow';

/** A process waits until `ready` holds or the clock reaches `wakeAt`, whichever is first. */
export interface Wait {
  ready?(): boolean;
  wakeAt?: number;
  pace?: Pace;
}

/** Running code. It yields a wait, or nothing to let the others have a turn. */
export type Run<Result = number> = Generator<Wait | undefined, Result, void>;

/** Thrown into a process by a signal that ends it. An interactive program may catch `INT`. */
export class Signalled extends Error {
  readonly signal: Signal;

  constructor(signal: Signal) {
    super(signal);
    this.signal = signal;
  }
}

/** Ends a command with `name: message` on standard error. */
export class CommandError extends Error {
  readonly status: number;

  constructor(message: string, status = 1) {
    super(message);
    this.status = status;
  }
}
