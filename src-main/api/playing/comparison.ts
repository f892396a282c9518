import type { EpisodeEvent, EventOf, LiveEvent } from '#shared/events.ts';
import { LogCursor } from './log-cursor.ts';

type Compared = EventOf<'input' | 'output' | 'step'>;

function isCompared(event: LiveEvent): event is Compared {
  return event.type === 'input' || event.type === 'output' || event.type === 'step';
}

function isSameStep(a: EventOf<'step'>, b: EventOf<'step'>): boolean {
  return a.step === b.step && a.at === b.at && a.command === b.command && a.status === b.status;
}

/** Checks what a rerun emits against the inputs, outputs and steps of its log, in order. */
export class Comparison {
  readonly #expected: LogCursor<Compared>;
  #differs = false;
  #lastStep = 0;
  #unseen: number;

  constructor(log: readonly EpisodeEvent[]) {
    this.#expected = new LogCursor(log.filter(isCompared));
    this.#unseen = log.filter((event) => event.type !== 'output').length;
  }

  /** All that was expected came, and nothing else. */
  get matches(): boolean {
    return !this.#differs && this.#expected.next === undefined;
  }

  /** The rerun has also caught up with the log's prompts and frames, so none of them will be recorded twice. */
  get hasSeenAsMany(): boolean {
    return this.matches && this.#unseen <= 0;
  }

  /** The step that the comparison has reached. */
  get step(): number {
    const next = this.#expected.next;
    return (next?.type === 'input' ? null : next?.step) ?? this.#lastStep + 1;
  }

  accepts(events: readonly LiveEvent[]): boolean {
    for (const event of events) {
      if (event.type !== 'output' && event.type !== 'overflow') this.#unseen--;
      if (isCompared(event) && !this.#differs) this.#differs = !this.#take(event);
    }
    return !this.#differs;
  }

  #take(event: Compared): boolean {
    if (event.type === 'output')
      return this.#expected.takeOutput(event.text, ({ terminal }) => terminal === event.terminal);
    const expected = this.#expected.next;
    if (expected?.type !== event.type) return false;
    if (expected.type === 'step' && event.type === 'step') {
      if (!isSameStep(expected, event)) return false;
      this.#lastStep = Math.max(this.#lastStep, event.step);
    }
    this.#expected.pass();
    return true;
  }
}
