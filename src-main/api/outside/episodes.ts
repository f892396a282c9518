import { OUTSIDE_EPISODES, OUTSIDE_IDLE_MS } from '#shared/limits.ts';
import type { Workspace } from '../workspace.ts';
import { OutsideEpisode, type OutsideTerms } from './episode.ts';
import { Refusal } from './refusal.ts';

export interface OutsideRules {
  /** Clients are shown the answer before the end. */
  reveals?: boolean;
  capacity?: number;
  idleMs?: number;
}

/** What a protocol keeps of one client's episode. */
export interface Run {
  readonly episode: OutsideEpisode;
  /** It was closed or replaced, or it was idle for too long. */
  onClosed?(): void;
}

interface Hold {
  timer: NodeJS.Timeout;
  /** No client is likely to come back for it. */
  isSpare(): boolean;
  onClosed(): void;
}

/** All the episodes that outside clients hold, whatever their protocol. It bounds their number and closes idle ones. */
export class OutsideEpisodes {
  readonly workspace: Workspace;
  readonly reveals: boolean;
  readonly capacity: number;
  readonly #idleMs: number;
  /** Oldest first. */
  readonly #held = new Map<OutsideEpisode, Hold>();

  constructor(workspace: Workspace, rules: OutsideRules = {}) {
    this.workspace = workspace;
    this.reveals = rules.reveals ?? false;
    this.capacity = rules.capacity ?? OUTSIDE_EPISODES;
    this.#idleMs = rules.idleMs ?? OUTSIDE_IDLE_MS;
  }

  get size(): number {
    return this.#held.size;
  }

  /** `replaced` is closed once the new one stands, so a refused start loses nothing. */
  start(terms: OutsideTerms, holder: Omit<Hold, 'timer'>, replaced?: OutsideEpisode): OutsideEpisode {
    const leaving = replaced && this.#held.has(replaced) ? replaced : this.#roomMaker();
    const episode = new OutsideEpisode(this.workspace, { ...terms, assisted: terms.assisted || this.reveals });
    if (leaving) this.close(leaving);
    this.#held.set(episode, { ...holder, timer: setTimeout(() => this.close(episode), this.#idleMs).unref() });
    return episode;
  }

  touch(episode: OutsideEpisode): void {
    this.#held.get(episode)?.timer.refresh();
  }

  close(episode: OutsideEpisode): void {
    const hold = this.#held.get(episode);
    if (!hold) return;
    this.#held.delete(episode);
    clearTimeout(hold.timer);
    episode.close();
    hold.onClosed();
  }

  closeAll(): void {
    for (const episode of this.#held.keys()) this.close(episode);
  }

  #roomMaker(): OutsideEpisode | undefined {
    if (this.#held.size < this.capacity) return undefined;
    for (const [episode, hold] of this.#held) if (episode.scorecard || hold.isSpare()) return episode;
    throw new Refusal('full', `The server holds ${this.capacity} episodes, which is its limit. Close one first.`);
  }
}
