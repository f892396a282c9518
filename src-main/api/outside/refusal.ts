import { UsageError } from '../errors.ts';

/** `absent`: the client has no episode yet. `unknown`: its id names none. `over`: it has ended. `full`: there is no room. */
export type Ground = 'absent' | 'unknown' | 'over' | 'full';

/** Each protocol has its own error for each ground. */
export class Refusal extends UsageError {
  readonly ground: Ground;

  constructor(ground: Ground, message: string) {
    super(message);
    this.ground = ground;
  }
}
