import { EventEmitter } from 'node:events';
import type { Episode } from '#engine/episode.ts';
import type { LiveEvent } from '#shared/events.ts';
import { type Completion, type Input, isFromGameMaster } from '#shared/terminal.ts';
import { reported, UserError } from '../errors.ts';

/** How long slices may run before the event loop gets a turn. */
const BURST_MS = 8;
/** On the turn clock, `sleep 600` takes only long enough to be felt. */
const LONGEST_SLEEP_MS = 400;
const FOLLOWING_TICK_MS = 200;
const IDLE_TICK_MS = 1000;
/** A timer that is later than this means that the machine slept, which is not the player's time. */
const LONGEST_TICK_MS = 5000;

interface Signals {
  /** They have been recorded. */
  events: [events: LiveEvent[]];
  /** The episode has moved on, with or without events. */
  advanced: [];
  paused: [paused: boolean];
  /** It has ended, failed or been left. */
  stopped: [];
  failed: [message: string];
}

/** Runs an episode at a person's pace. Real time enters only as `wait` inputs, so the run can be repeated. */
export class PacedEpisode extends EventEmitter<Signals> {
  readonly #episode: Episode;
  readonly #record: (events: LiveEvent[]) => void;
  #state: 'running' | 'paused' | 'stopped' = 'running';
  /** A game master has paused it, and nobody else can go on. */
  #isHeld = false;
  #timer: NodeJS.Timeout | undefined;
  /** The real time up to which waits have been fed; null while real time does not count. */
  #creditedUntil: number | null = null;

  constructor(episode: Episode, record: (events: LiveEvent[]) => void) {
    super();
    this.#episode = episode;
    this.#record = record;
    this.#schedule();
  }

  get isRunning(): boolean {
    return this.#state === 'running';
  }

  get isHeld(): boolean {
    return this.#isHeld;
  }

  feed(input: Input, actor?: string): void {
    if (this.#state === 'stopped') throw new UserError('This episode is no longer running.');
    const isMove = input.kind !== 'resize' && input.kind !== 'advice' && !isFromGameMaster(input);
    if (isMove && this.#isHeld) throw new UserError('The game master has paused the drill.');
    this.#episode.feed(input, actor);
    if (input.kind === 'pause') this.#isHeld = input.paused;
    if (isMove || input.kind === 'pause') this.setPaused(this.#isHeld);
    this.#turn(() => {});
  }

  /** Makes an agent's move, and records what comes of it. */
  perform(move: () => void): void {
    if (this.#state !== 'stopped') this.#turn(move);
  }

  complete(terminal: number, beforeCursor: string): Completion {
    return this.#episode.complete(terminal, beforeCursor);
  }

  setPaused(paused: boolean): void {
    if (this.#state !== (paused ? 'running' : 'paused') || (this.#isHeld && !paused)) return;
    this.#state = paused ? 'paused' : 'running';
    this.#creditedUntil = null;
    this.#schedule();
    this.emit('paused', paused);
  }

  stop(): void {
    this.#state = 'stopped';
    clearTimeout(this.#timer);
    this.emit('stopped');
  }

  #schedule(): void {
    clearTimeout(this.#timer);
    if (this.#state !== 'running') return;
    const { activity, briefing } = this.#episode;
    if (activity.kind === 'working') {
      this.#after(0, () => {});
    } else if (activity.kind === 'following') {
      this.#tickEvery(FOLLOWING_TICK_MS);
    } else if (activity.kind === 'idle' && briefing.clock === 'live') {
      this.#tickEvery(IDLE_TICK_MS);
    } else {
      this.#creditedUntil = null;
      if (activity.kind !== 'sleeping') return;
      this.#after(Math.min(activity.ms, LONGEST_SLEEP_MS), () => this.#episode.advance());
    }
  }

  #tickEvery(intervalMs: number): void {
    this.#creditedUntil ??= performance.now();
    const since = this.#creditedUntil;
    this.#after(since + intervalMs - performance.now(), () => {
      const now = performance.now();
      const elapsed = Math.max(1, Math.round(now - since));
      this.#creditedUntil = now;
      this.#episode.feed({ kind: 'wait', ms: elapsed > LONGEST_TICK_MS ? intervalMs : elapsed });
    });
  }

  #after(delayMs: number, act: () => void): void {
    this.#timer = setTimeout(() => this.#turn(act), Math.max(0, delayMs));
  }

  /** Acts, runs a burst of slices, and commits what happened before anyone sees it. */
  #turn(act: () => void): void {
    let events: LiveEvent[];
    try {
      act();
      events = this.#burst();
      this.#record(events);
    } catch (error) {
      this.stop();
      this.emit('failed', reported(error));
      return;
    }
    this.#schedule();
    if (events.length > 0) this.emit('events', events);
    this.emit('advanced');
  }

  #burst(): LiveEvent[] {
    const deadline = performance.now() + BURST_MS;
    while (this.#state === 'running' && this.#episode.activity.kind === 'working' && performance.now() < deadline) {
      this.#episode.advance();
    }
    return this.#episode.drain();
  }
}
