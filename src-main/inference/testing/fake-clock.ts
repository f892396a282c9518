import type { Clock } from '../clock.ts';

/** A sleep is over at once. An alarm rings only when a test says so. */
export class FakeClock implements Clock {
  elapsed = 0;
  readonly sleeps: number[] = [];
  readonly #alarms = new Set<{ ms: number; ring(): void }>();

  now(): number {
    return Date.UTC(2026, 0, 1) + this.elapsed;
  }

  async sleep(ms: number, signal?: AbortSignal): Promise<void> {
    signal?.throwIfAborted();
    this.sleeps.push(ms);
    this.elapsed += ms;
  }

  alarm(ms: number, ring: () => void): () => void {
    const alarm = { ms, ring };
    this.#alarms.add(alarm);
    return () => this.#alarms.delete(alarm);
  }

  ringAlarms(): void {
    for (const { ms, ring } of this.#alarms) {
      this.elapsed += ms;
      ring();
    }
  }
}
