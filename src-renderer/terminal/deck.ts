import type { LiveEvent } from '#shared/events.ts';
import { History } from '#shared/line-editor/history.ts';
import type { Input, TerminalId } from '#shared/terminal.ts';
import { useSettings } from '../app/settings.ts';
import { type LeastSize, type Link, TerminalSession } from './session.ts';

/** A drag makes many sizes, and each one that is reported is recorded. */
const RESIZE_SETTLE_MS = 80;

/** All terminals of an episode, stacked in one box. Hidden ones keep their place, and so their width. */
export class Deck {
  readonly #link: Link | null;
  readonly #sessions = new Map<TerminalId, TerminalSession>();
  readonly #closed = new Set<TerminalId>();
  readonly #leastSize: LeastSize | null;
  readonly #history = new History();
  #container: HTMLElement | null = null;
  /** Events wait here until there is a box to measure. */
  readonly #unshown: LiveEvent[][] = [];

  constructor(link: Link | null, leastSize: LeastSize | null = null) {
    this.#leastSize = leastSize;
    this.#link = link;
  }

  /** Draws into `container` until the returned function is called. */
  attach(container: HTMLElement): () => void {
    this.#container = container;
    this.replay(this.#unshown.splice(0).flat());
    let timer = 0;
    const observer = new ResizeObserver(() => {
      clearTimeout(timer);
      timer = window.setTimeout(() => this.refit(), RESIZE_SETTLE_MS);
    });
    observer.observe(container);
    const unsubscribe = useSettings.subscribe(() => this.refit());
    this.refit();
    return () => {
      clearTimeout(timer);
      observer.disconnect();
      unsubscribe();
      for (const id of this.#sessions.keys()) this.close(id);
      this.#container = null;
    };
  }

  /** The terminal with this id, made on first use. A closed one stays closed. */
  session(id: TerminalId): TerminalSession | undefined {
    if (this.#container && !this.#sessions.has(id) && !this.#closed.has(id)) {
      this.#sessions.set(id, new TerminalSession(id, this.#container, this.#history, this.#link, this.#leastSize));
    }
    return this.#sessions.get(id);
  }

  /** Shows live events. The person's inputs were drawn as they were typed, but not an agent's. */
  play(events: readonly LiveEvent[]): void {
    this.replay(events.filter((event) => event.type !== 'input' || 'reasoning' in event.input));
  }

  /** Shows recorded events, typing their inputs again. */
  replay(events: readonly LiveEvent[]): void {
    if (!this.#container) {
      this.#unshown.push([...events]);
      return;
    }
    for (const event of events) {
      if (event.type === 'input') this.#retype(event.input);
      else if (event.type === 'output' || event.type === 'overflow')
        this.session(event.terminal)?.editor.output(event.text);
      else if (event.type === 'prompt' && event.prompt.kind === 'closed') this.close(event.terminal);
      else if (event.type === 'prompt') this.session(event.terminal)?.editor.prompt(event.prompt);
    }
  }

  bringToFront(front: TerminalId | undefined): void {
    for (const [id, session] of this.#sessions) session.element.classList.toggle('front', id === front);
  }

  close(id: TerminalId): void {
    this.#sessions.get(id)?.dispose();
    this.#sessions.delete(id);
    this.#closed.add(id);
  }

  refit(): void {
    for (const session of this.#sessions.values()) session.refit();
  }

  #retype(input: Input): void {
    const session = 'terminal' in input ? this.session(input.terminal) : undefined;
    if (!session) return;
    if (input.kind === 'open' || input.kind === 'resize') session.knownSize = input;
    else session.editor.replay(input);
  }
}
