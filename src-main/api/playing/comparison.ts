import type { EpisodeEvent, EventOf, LiveEvent } from '#shared/events.ts';

type Compared = EventOf<'input' | 'output' | 'step'>;

function isCompared(event: LiveEvent): event is Compared {
  return event.type === 'input' || event.type === 'output' || event.type === 'step';
}

function isSameStep(a: EventOf<'step'>, b: EventOf<'step'>): boolean {
  return a.step === b.step && a.at === b.at && a.command === b.command && a.status === b.status;
}

/** Checks what a rerun emits against the inputs, outputs and steps of its log, in order. */
export class Comparison {
  readonly #expected: Compared[];
  #index = 0;
  /** How much of the expected output has been matched: the same text may be cut into different events. */
  #offset = 0;
  #differs = false;
  #lastStep = 0;
  #unseen: number;

  constructor(log: readonly EpisodeEvent[]) {
    this.#expected = log.filter(isCompared);
    this.#unseen = log.filter((event) => event.type !== 'output').length;
  }

  /** All that was expected came, and nothing else. */
  get matches(): boolean {
    return !this.#differs && this.#index === this.#expected.length;
  }

  /** The rerun has also caught up with the log's prompts and frames, so none of them will be recorded twice. */
  get hasSeenAsMany(): boolean {
    return this.matches && this.#unseen <= 0;
  }

  /** The step that the comparison has reached. */
  get step(): number {
    const next = this.#expected[this.#index];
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
    if (event.type === 'output') return this.#takeOutput(event);
    const expected = this.#expected[this.#index];
    if (expected?.type !== event.type) return false;
    if (expected.type === 'step' && event.type === 'step') {
      if (!isSameStep(expected, event)) return false;
      this.#lastStep = Math.max(this.#lastStep, event.step);
    }
    this.#index++;
    return true;
  }

  #takeOutput({ terminal, text }: EventOf<'output'>): boolean {
    let rest = text;
    do {
      const expected = this.#expected[this.#index];
      if (expected?.type !== 'output' || expected.terminal !== terminal) return false;
      const piece = expected.text.slice(this.#offset, this.#offset + rest.length);
      if (!rest.startsWith(piece)) return false;
      rest = rest.slice(piece.length);
      this.#offset += piece.length;
      if (this.#offset === expected.text.length) {
        this.#index++;
        this.#offset = 0;
      }
    } while (rest !== '');
    return true;
  }
}
