import type { EpisodeEvent, EventOf } from '#shared/events.ts';

/** How far a rerun has matched a log. */
export class LogCursor<Event extends EpisodeEvent> {
  readonly #log: readonly Event[];
  #index = 0;
  /** How much of the next output has been matched: the same text may be cut into different events. */
  #offset = 0;

  constructor(log: readonly Event[]) {
    this.#log = log;
  }

  get next(): Event | undefined {
    return this.#log[this.#index];
  }

  pass(): void {
    this.#index++;
    this.#offset = 0;
  }

  /** Whether the log goes on with `text`, in outputs that all `fit`. */
  takeOutput(text: string, fits: (logged: EventOf<'output'>) => boolean): boolean {
    let rest = text;
    do {
      const logged: EpisodeEvent | undefined = this.next;
      if (logged?.type !== 'output' || !fits(logged)) return false;
      const piece = logged.text.slice(this.#offset, this.#offset + rest.length);
      if (!rest.startsWith(piece)) return false;
      rest = rest.slice(piece.length);
      this.#offset += piece.length;
      if (this.#offset === logged.text.length) this.pass();
    } while (rest !== '');
    return true;
  }
}
