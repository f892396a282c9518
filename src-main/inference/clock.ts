import { setTimeout as delay } from 'node:timers/promises';

/** Real time, behind a seam so that tests never wait. */
export interface Clock {
  /** Milliseconds since the epoch. */
  now(): number;
  /** Rejects on an abort. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
  /** Gives a function that calls it off. */
  alarm(ms: number, ring: () => void): () => void;
}

export const REAL_CLOCK: Clock = {
  // Unlike Date.now(), it never jumps.
  now: () => performance.timeOrigin + performance.now(),
  sleep: (ms, signal) => delay(ms, undefined, { signal }),
  alarm(ms, ring) {
    const timer = setTimeout(ring, ms);
    return () => clearTimeout(timer);
  },
};
