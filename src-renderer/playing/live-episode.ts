import { createStore, type StoreApi } from 'zustand';
import type { LiveRecord, Push } from '#shared/api.ts';
import { type CrewState, type Direction, seatsAtKeyboard } from '#shared/crew.ts';
import type { Briefing } from '#shared/drill.ts';
import type { LiveEvent } from '#shared/events.ts';
import { OPEN_TERMINALS } from '#shared/limits.ts';
import { quoteWord } from '#shared/shell-words.ts';
import { type Lineup, type Seat, seatsOfPerson } from '#shared/team.ts';
import type { Input, TerminalId } from '#shared/terminal.ts';
import { call } from '../app/api.ts';
import { reportError } from '../app/notices.ts';
import { forgetDrafts } from '../editor/drafts.ts';
import { advance, OPENING_SCENE, type Scene, shownTab, type Tab } from '../episode/scene.ts';
import { Deck } from '../terminal/deck.ts';
import type { LeastSize, TerminalSession } from '../terminal/session.ts';

export type DialogName = 'briefing' | 'update' | 'escalate' | 'diagnose' | 'answer' | 'resolve' | 'giveup' | 'delegate';

interface LiveState {
  scene: Scene;
  wantedTab: TerminalId;
  paused: boolean;
  crew: CrewState | null;
  /** Why the episode stopped, if it could not be recorded. */
  failure: string | null;
  dialog: DialogName | null;
  finding: boolean;
  /** Goes up whenever the keyboard should return to the terminal. */
  focusRequests: number;
}

/** The episode being played: its state for React, its terminals, and all that the player can do to it. */
export class LiveEpisode {
  readonly id: string;
  readonly briefing: Briefing;
  readonly lineup: Lineup;
  readonly isForRoom: boolean;
  readonly store: StoreApi<LiveState>;
  readonly deck: Deck;
  readonly disconnect: () => void;
  #highestTerminal: TerminalId;

  constructor({ summary: { id, room }, briefing, lineup, events, crew }: LiveRecord, fit: LeastSize | null = null) {
    const scene = advance(OPENING_SCENE, events);
    this.id = id;
    this.briefing = briefing;
    this.lineup = lineup;
    this.isForRoom = room === true;
    this.#highestTerminal = scene.highestTerminal;
    this.store = createStore<LiveState>(() => ({
      scene,
      wantedTab: scene.tabs.find(({ seat }) => seat === scene.floor)?.id ?? scene.lastUsed,
      paused: false,
      crew,
      failure: null,
      dialog: null,
      finding: false,
      focusRequests: 0,
    }));
    this.deck = new Deck(
      {
        accepts: (terminal) => this.#accepts(terminal),
        send: (input) => void this.send(input),
        complete: (terminal, beforeCursor) => call('episode.complete', { id, terminal, beforeCursor }),
      },
      fit,
    );
    this.deck.replay(events);
    this.disconnect = window.brownout.subscribe((push) => this.#receive(push));
  }

  /** The person has no seat of their own. */
  get isWatched(): boolean {
    return seatsOfPerson(this.lineup).length === 0;
  }

  /** Someone who has a seat in a team sees no other seat's terminal. */
  get tabs(): Tab[] {
    const { tabs } = this.store.getState().scene;
    return this.isWatched ? tabs : tabs.filter(({ seat }) => this.holds(seat));
  }

  get shownTab(): Tab | undefined {
    return shownTab(this, this.store.getState().wantedTab);
  }

  /** Whether the person may type in this seat just now. */
  holds(seat: Seat): boolean {
    return seatsAtKeyboard(this.lineup, this.store.getState().crew).includes(seat);
  }

  direct(direction: Direction): void {
    call('episode.direct', { id: this.id, ...direction }).catch((error) => this.#complain(error));
  }

  /** False if the input was refused; the player has then been told why. */
  async send(input: Input): Promise<boolean> {
    try {
      await call('episode.input', { id: this.id, input });
      return true;
    } catch (error) {
      this.#complain(error);
      if (input.kind === 'line' || input.kind === 'signal') this.deck.session(input.terminal)?.editor.refused();
      return false;
    }
  }

  setPaused(paused: boolean): void {
    call('episode.pause', { id: this.id, paused }).catch((error) => this.#complain(error));
  }

  open(dialog: DialogName | null): void {
    this.store.setState({ dialog });
  }

  setFinding(finding: boolean): void {
    this.store.setState({ finding });
    if (!finding) this.focusTerminal();
  }

  focusTerminal(): void {
    this.store.setState(({ focusRequests }) => ({ focusRequests: focusRequests + 1 }));
  }

  selectTab(wantedTab: TerminalId): void {
    this.store.setState({ wantedTab, finding: false });
  }

  cycleTabs(direction: -1 | 1): void {
    const { tabs } = this;
    const index = tabs.findIndex(({ id }) => id === this.shownTab?.id);
    const next = tabs.at((index + direction) % tabs.length);
    if (next) this.selectTab(next.id);
    this.focusTerminal();
  }

  openTab(seat = this.shownTab?.seat): TerminalSession | undefined {
    if (this.store.getState().scene.tabs.length >= OPEN_TERMINALS) {
      reportError(
        `${OPEN_TERMINALS} terminals are open, which is the most. Close one, or go to one that is at a prompt.`,
      );
      return undefined;
    }
    const terminal = ++this.#highestTerminal;
    const session = this.deck.session(terminal);
    if (!session) return undefined;
    session.knownSize = session.size;
    void this.send({ kind: 'open', terminal, seat, ...session.size }).then((sent) => sent || this.deck.close(terminal));
    this.selectTab(terminal);
    return session;
  }

  closeTab(): void {
    const tab = this.shownTab;
    if (tab?.file)
      reportError(`${tab.file.path} is open in this terminal. Quit the editor first, so that no change is lost.`);
    else if (tab) void this.send({ kind: 'close', terminal: tab.id });
  }

  /** Types `incident …` for the player. */
  incident(...words: string[]): void {
    this.run('incident', ...words);
  }

  run(...words: string[]): void {
    this.#freeShell()?.editor.run(words.map(quoteWord).join(' '));
  }

  suggest(command: string): void {
    this.#freeShell()?.editor.suggest(command);
  }

  /** The shown terminal if it is at a bash prompt, or else a new one. */
  #freeShell(): TerminalSession | undefined {
    const tab = this.shownTab;
    const shown = tab && this.deck.session(tab.id);
    const session = shown?.editor.atShellPrompt ? shown : this.openTab();
    session?.scrollToBottom();
    this.focusTerminal();
    return session;
  }

  /** A request that the end of the episode overtook is no error. */
  #complain(error: unknown): void {
    if (!this.store.getState().scene.scorecard) reportError(error);
  }

  #accepts(terminal: TerminalId): boolean {
    const { scene } = this.store.getState();
    const tab = scene.tabs.find(({ id }) => id === terminal);
    // A terminal that has no tab yet is one that the person has just opened.
    return !scene.scorecard && (!tab || this.holds(tab.seat));
  }

  #showCrew(crew: CrewState): void {
    const wasTaken = this.store.getState().crew?.status === 'taken';
    this.store.setState({ crew });
    if (wasTaken === (crew.status === 'taken')) return;
    if (wasTaken) {
      this.#showFloor();
    } else {
      this.deck.refit();
      this.focusTerminal();
    }
  }

  /** Brings forward the terminal whose turn it is, if the person may see it. */
  #showFloor(): void {
    const { floor } = this.store.getState().scene;
    const tab = this.tabs.find(({ seat }) => seat === floor || seat === 'solo');
    if (tab) this.selectTab(tab.id);
  }

  #receive(push: Push): void {
    if (!('id' in push) || push.id !== this.id) return;
    if (push.kind === 'events') this.#show(push.events);
    else if (push.kind === 'paused') this.store.setState({ paused: push.paused });
    else if (push.kind === 'crew') this.#showCrew(push.crew);
    else if (push.kind === 'failed') this.store.setState({ failure: push.error });
  }

  #show(events: LiveEvent[]): void {
    const before = this.store.getState().scene;
    const scene = advance(before, events);
    this.deck.play(events);
    this.store.setState({ scene });
    if (scene.scorecard) forgetDrafts(this.id, []);
    else if (scene.tabs !== before.tabs) forgetDrafts(this.id, scene.tabs);
    if (scene.scorecard) return;
    if (scene.floor !== before.floor) this.#showFloor();
    for (const seat of new Set(before.tabs.map((tab) => tab.seat)))
      if (this.holds(seat) && !scene.tabs.some((tab) => tab.seat === seat)) this.openTab(seat);
  }
}
