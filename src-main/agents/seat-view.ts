import type { Briefing } from '#shared/drill.ts';
import type { EventOf, LiveEvent } from '#shared/events.ts';
import type { Frame } from '#shared/panels.ts';
import type { Seat } from '#shared/team.ts';
import type { TerminalId } from '#shared/terminal.ts';
import type { News, Observation } from './agent.ts';

const CONTROL_SEQUENCES = /\x1b\[[\d;?]*[A-Za-z]/g;

const plain = (text: string): string => text.replace(CONTROL_SEQUENCES, '');

/** Turns an episode's events into what one seat has seen: its own terminals, the panels, and what it was told. */
export class SeatView {
  readonly #briefing: Briefing;
  readonly #seat: Seat;
  /** The most of one step's output that an agent is shown. */
  readonly #maxOutput: number;
  readonly #prompts = new Map<number, EventOf<'prompt'>>();
  readonly #outputs = new Map<number, string>();
  #news: News[] = [];
  /** A terminal prints before its first prompt says whose it is. */
  #notices: EventOf<'output'>[] = [];
  #frame: Frame | undefined;
  #at = 0;
  /** The highest step that is known to have begun. A person's may still be running. */
  #steps = 0;

  constructor(briefing: Briefing, seat: Seat, maxOutput: number = Number.POSITIVE_INFINITY) {
    this.#briefing = briefing;
    this.#seat = seat;
    this.#maxOutput = maxOutput;
  }

  /** The seat's first terminal that is open, and what it waits for. */
  get terminal(): EventOf<'prompt'> | undefined {
    return [...this.#prompts.values()].find(({ prompt }) => prompt.kind !== 'closed');
  }

  see(events: Iterable<LiveEvent>): void {
    for (const event of events) {
      this.#at = Math.max(this.#at, event.at);
      if (event.type === 'step' || event.type === 'output') this.#steps = Math.max(this.#steps, event.step ?? 0);
      if (event.type === 'frame') this.#frame = event.frame;
      else if (event.type === 'prompt' && event.seat === this.#seat) this.#prompts.set(event.terminal, event);
      else if (event.type === 'step') this.#stepEnded(event);
      else if (event.type === 'delegation' && event.to === this.#seat)
        this.#news.push({ kind: 'message', from: event.from, text: event.message });
      else if (event.type === 'output' && event.step === null) this.#notices.push(event);
      else if (event.type === 'output' && event.step !== null)
        this.#outputs.set(event.step, (this.#outputs.get(event.step) ?? '') + event.text);
    }
  }

  /** Undefined while there is no prompt to answer, by default at the first terminal. Each piece of news is given once. */
  observe(at?: TerminalId): Observation | undefined {
    const { host = '', prompt } = (at === undefined ? this.terminal : this.#prompts.get(at)) ?? {};
    if (prompt?.kind !== 'line' || !this.#frame) return undefined;
    return {
      briefing: this.#briefing,
      seat: this.#seat,
      news: this.takeNews(),
      frame: this.#frame,
      prompt: { host, program: prompt.program, text: plain(prompt.text) },
      at: this.#at,
      stepsLeft: this.#briefing.maxSteps - this.#steps,
    };
  }

  takeNews(): News[] {
    const notices = this.#notices.filter(({ terminal }) => this.#prompts.has(terminal));
    const news = [...notices.map(({ text }): News => ({ kind: 'notice', text: plain(text) })), ...this.#news];
    this.#notices = [];
    this.#news = [];
    return news;
  }

  /** Takes back news that was given in vain, to give it again. */
  takeBack(news: readonly News[]): void {
    this.#news.unshift(...news);
  }

  #stepEnded({ step, seat, actor, command, status }: EventOf<'step'>): void {
    const whole = plain(this.#outputs.get(step) ?? '');
    const output = whole.length > this.#maxOutput ? `${whole.slice(0, this.#maxOutput)}\n[output cut]\n` : whole;
    this.#outputs.delete(step);
    if (seat === this.#seat) this.#news.push({ kind: 'step', actor, command, output, status });
  }
}
