import { plainText } from '#shared/escapes.ts';
import { type LiveEvent, scorecardIn } from '#shared/events.ts';
import type { Scorecard } from '#shared/scorecard.ts';
import type { Input } from '#shared/terminal.ts';
import { reported, UserError } from '../../api/errors.ts';
import type { PacedEpisode } from '../../api/playing/paced-episode.ts';
import type { Console, Seat } from './console.ts';
import { KeyboardConsole } from './keyboard.ts';
import { PipeConsole } from './pipes.ts';
import { View } from './view.ts';

export interface Parting {
  /** Null if the player left before the end. */
  scorecard: Scorecard | null;
  /** That of the last command. */
  status: number;
}

const LEAVING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const NO_EDITOR =
  'brownout: vi and nano need the desktop app.\nHere, use `sed -i`, or a here-document: sudo tee FILE <<EOF\n';

/** Seats the user of this process's terminal at an episode, until it ends or they leave. `past` is shown first. */
export function attend(
  paced: PacedEpisode,
  past: readonly LiveEvent[],
  options: { narrated: boolean },
): Promise<Parting> {
  return new Session(paced, past, options.narrated).parted;
}

/** The first terminal that is still open, or else a new one. */
function pickTerminal(past: readonly LiveEvent[]): { terminal: number; isOpen: boolean } {
  const open = new Map([[1, true]]);
  for (const event of past) {
    if (event.type === 'input' && event.input.kind === 'open') open.set(event.input.terminal, true);
    if (event.type === 'input' && event.input.kind === 'close') open.set(event.input.terminal, false);
    if (event.type === 'prompt' && event.prompt.kind === 'closed') open.set(event.terminal, false);
  }
  const [terminal] = [...open].find(([, isOpen]) => isOpen) ?? [];
  return { terminal: terminal ?? Math.max(...open.keys()) + 1, isOpen: terminal !== undefined };
}

class Session {
  readonly #paced: PacedEpisode;
  readonly #terminal: number;
  readonly #console: Console;
  readonly #view: View;
  readonly #parting = Promise.withResolvers<Parting>();
  #status = 0;
  #closed = false;

  constructor(paced: PacedEpisode, past: readonly LiveEvent[], narrated: boolean) {
    const { terminal, isOpen } = pickTerminal(past);
    const seat: Seat = {
      terminal,
      // Not at once: the engine's answer must not reach a console that is still handling the last event.
      send: (input) => queueMicrotask(() => this.#send(input)),
      complete: (beforeCursor) => paced.complete(terminal, beforeCursor),
      leave: () => this.#part(null),
    };
    this.#paced = paced;
    this.#terminal = terminal;
    this.#console = process.stdin.isTTY && process.stdout.isTTY ? new KeyboardConsole(seat) : new PipeConsole(seat);
    this.#view = new View(this.#console, terminal, narrated);

    for (const event of past) this.#showPast(event);
    paced.on('events', (events) => this.#showLive(events));
    paced.on('failed', (message) => this.#fail(message));
    for (const signal of LEAVING_SIGNALS) process.on(signal, seat.leave);
    if (!isOpen) seat.send({ kind: 'open', terminal, columns: 120, rows: 32 });
    this.#console.start();
    this.#declineEditor();
  }

  get parted(): Promise<Parting> {
    return this.#parting.promise;
  }

  #showPast(event: LiveEvent): void {
    if (event.type !== 'input') this.#view.show(event);
    else if ('terminal' in event.input && event.input.terminal === this.#terminal) this.#console.replay(event.input);
  }

  #showLive(events: LiveEvent[]): void {
    for (const event of events) {
      this.#view.show(event);
      if (event.type === 'step') this.#status = event.status;
    }
    const scorecard = scorecardIn(events);
    if (scorecard || this.#view.prompt.kind === 'closed') this.#part(scorecard ?? null);
    else if (events.some((event) => event.type === 'prompt')) this.#declineEditor();
  }

  #declineEditor(): void {
    if (this.#view.prompt.kind !== 'editor') return;
    this.#view.notify(NO_EDITOR);
    queueMicrotask(() => this.#send({ kind: 'edit', terminal: this.#terminal, quit: true }));
  }

  #send(input: Input): void {
    if (this.#closed) return;
    try {
      this.#paced.feed(input);
    } catch (error) {
      this.#view.notify(`brownout: ${plainText(reported(error))}\n`);
      this.#console.refused();
    }
  }

  #part(scorecard: Scorecard | null): void {
    this.#close();
    this.#parting.resolve({ scorecard, status: this.#status });
  }

  #fail(message: string): void {
    this.#close();
    this.#parting.reject(new UserError(message));
  }

  #close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.#paced.stop();
    this.#console.close();
  }
}
