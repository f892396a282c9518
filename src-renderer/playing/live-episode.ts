import { createStore, type StoreApi } from 'zustand';
import type { EpisodeRecord, Push } from '#shared/api.ts';
import type { Briefing } from '#shared/drill.ts';
import type { LiveEvent } from '#shared/events.ts';
import { OPEN_TERMINALS } from '#shared/limits.ts';
import { quoteWord } from '#shared/shell-words.ts';
import type { Input, TerminalId } from '#shared/terminal.ts';
import { call } from '../app/api.ts';
import { reportError } from '../app/notices.ts';
import { forgetDrafts } from '../editor/drafts.ts';
import { advance, OPENING_SCENE, type Scene, shownTab } from '../episode/scene.ts';
import { Deck } from '../terminal/deck.ts';
import type { TerminalSession } from '../terminal/session.ts';

export type DialogName = 'briefing' | 'update' | 'escalate' | 'diagnose' | 'answer' | 'resolve' | 'giveup';

interface LiveState {
  scene: Scene;
  wantedTab: TerminalId;
  paused: boolean;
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
  readonly store: StoreApi<LiveState>;
  readonly deck: Deck;
  readonly disconnect: () => void;
  #highestTerminal: TerminalId;

  constructor({ summary: { id }, briefing, events }: EpisodeRecord) {
    const scene = advance(OPENING_SCENE, events);
    this.id = id;
    this.briefing = briefing;
    this.#highestTerminal = scene.highestTerminal;
    this.store = createStore<LiveState>(() => ({
      scene,
      wantedTab: scene.lastUsed,
      paused: false,
      failure: null,
      dialog: null,
      finding: false,
      focusRequests: 0,
    }));
    this.deck = new Deck({
      send: (input) => void this.send(input),
      complete: (terminal, beforeCursor) => call('episode.complete', { id, terminal, beforeCursor }),
    });
    this.deck.replay(events);
    this.disconnect = window.brownout.subscribe((push) => this.#receive(push));
  }

  /** False if the input was refused; the player has then been told why. */
  async send(input: Input): Promise<boolean> {
    try {
      await call('episode.input', { id: this.id, input });
      return true;
    } catch (error) {
      if (!this.store.getState().scene.scorecard) reportError(error);
      if (input.kind === 'line' || input.kind === 'signal') this.deck.session(input.terminal)?.editor.refused();
      return false;
    }
  }

  setPaused(paused: boolean): void {
    call('episode.pause', { id: this.id, paused }).catch(reportError);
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
    const { scene, wantedTab } = this.store.getState();
    const index = scene.tabs.findIndex(({ id }) => id === shownTab(scene, wantedTab)?.id);
    const next = scene.tabs.at((index + direction) % scene.tabs.length);
    if (next) this.selectTab(next.id);
    this.focusTerminal();
  }

  openTab(): TerminalSession | undefined {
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
    void this.send({ kind: 'open', terminal, ...session.size }).then((sent) => sent || this.deck.close(terminal));
    this.selectTab(terminal);
    return session;
  }

  closeTab(): void {
    const { scene, wantedTab } = this.store.getState();
    const tab = shownTab(scene, wantedTab);
    if (tab?.file)
      reportError(`${tab.file.path} is open in this terminal. Quit the editor first, so that no change is lost.`);
    else if (tab) void this.send({ kind: 'close', terminal: tab.id });
  }

  /** Types `incident …` for the player. */
  incident(...words: string[]): void {
    this.#freeShell()?.editor.run(['incident', ...words].map(quoteWord).join(' '));
  }

  suggest(command: string): void {
    this.#freeShell()?.editor.suggest(command);
  }

  /** The shown terminal if it is at a bash prompt, or else a new one. */
  #freeShell(): TerminalSession | undefined {
    const { scene, wantedTab } = this.store.getState();
    const tab = shownTab(scene, wantedTab);
    const shown = tab && this.deck.session(tab.id);
    const session = shown?.editor.atShellPrompt ? shown : this.openTab();
    session?.scrollToBottom();
    this.focusTerminal();
    return session;
  }

  #receive(push: Push): void {
    if (!('id' in push) || push.id !== this.id) return;
    if (push.kind === 'events') this.#show(push.events);
    else if (push.kind === 'paused') this.store.setState({ paused: push.paused });
    else if (push.kind === 'failed') this.store.setState({ failure: push.error });
  }

  #show(events: LiveEvent[]): void {
    const before = this.store.getState().scene;
    const scene = advance(before, events);
    this.deck.play(events);
    this.store.setState({ scene });
    if (scene.scorecard) forgetDrafts(this.id, []);
    else if (scene.tabs !== before.tabs) forgetDrafts(this.id, scene.tabs);
    if (scene.tabs.length === 0 && before.tabs.length > 0 && !scene.scorecard) this.openTab();
  }
}
