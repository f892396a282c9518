import type { FailureKind } from '#shared/inference.ts';
import type { EndpointError } from './failures.ts';

const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 15_000;
const BRIEF_RETRIES = 5;

/** These pass with time, as when a model loads. */
const PASSING: readonly FailureKind[] = ['busy', 'rate-limit', 'silent'];
/** These are either a hiccup or for good. */
const DOUBTFUL: readonly FailureKind[] = ['unreachable', 'server-error', 'cut', 'bad-reply'];

export const backoffMs = (failures: number): number => Math.min(FIRST_WAIT_MS * 2 ** failures, LONGEST_WAIT_MS);

/** Decides, for one call to one endpoint, whether to try again and when. */
export class Patience {
  readonly #limitMs: number;
  #firstFailedAt: number | undefined;
  #failures = 0;
  #doubtful = 0;

  constructor(limitMs: number) {
    this.#limitMs = limitMs;
  }

  /** Undefined means giving up. */
  waitAfter({ kind, hints }: EndpointError, now: number): number | undefined {
    this.#firstFailedAt ??= now;
    const isWorthIt = PASSING.includes(kind) || (DOUBTFUL.includes(kind) && this.#doubtful++ < BRIEF_RETRIES);
    const backoff = backoffMs(this.#failures++);
    const ms = Math.max(hints.retryAfterMs ?? backoff, FIRST_WAIT_MS);
    return isWorthIt && now + ms - this.#firstFailedAt <= this.#limitMs ? ms : undefined;
  }
}
