import { EventEmitter } from 'node:events';
import type { Episode } from '#engine/episode.ts';
import type { CrewState, Direction } from '#shared/crew.ts';
import type { Seat } from '#shared/team.ts';
import type { Driver } from '../../agents/driver.ts';
import type { PacedEpisode } from './paced-episode.ts';

/** Between two steps at normal speed: long enough to read a sentence. */
const READING_MS = 2000;
/** An agent that answers sooner is not shown as thinking, which would only flicker. */
const NOTICEABLE_MS = 150;

const STATUS_AFTER = { play: 'playing', pause: 'paused', step: 'paused', take: 'taken' } as const;

/** Has the agents of a live episode take their turns, at a pace that a person can follow and direct. */
export class Crew extends EventEmitter<{ changed: [state: CrewState] }> {
  readonly #episode: Episode;
  readonly #paced: PacedEpisode;
  readonly #driver: Driver;
  #state: CrewState;
  #owesStep = false;
  #isStopped = false;
  /** The turn that is being waited for or thought about. */
  #turn: { seat: Seat; timer: NodeJS.Timeout; asking: AbortController | null } | null = null;

  /** `driver` has seen the episode so far. */
  constructor(episode: Episode, paced: PacedEpisode, driver: Driver, start: Omit<CrewState, 'thinking'>) {
    super();
    this.#episode = episode;
    this.#paced = paced;
    this.#driver = driver;
    this.#state = { ...start, thinking: null };
    paced.on('events', (events) => driver.see(events));
    paced.on('advanced', () => this.#review());
    paced.on('paused', () => this.#review());
    this.#review();
  }

  get state(): CrewState {
    return this.#state;
  }

  direct({ order, speed }: Direction): void {
    if (order) this.#owesStep = order === 'step';
    // A wait starts again at the new pace. An agent that is already thinking is left to it.
    if (!this.#turn?.asking) this.#dropTurn();
    this.#become({ speed: speed ?? this.#state.speed, status: order ? STATUS_AFTER[order] : this.#state.status });
    this.#review();
  }

  stop(): void {
    this.#isStopped = true;
    this.#dropTurn();
  }

  /** Starts a turn if one is due, and drops one that is no longer wanted. */
  #review(): void {
    const { floor, activity } = this.#episode;
    const mayAct = this.#state.status === 'playing' || this.#owesStep;
    const isWanted = mayAct && !this.#isStopped && this.#paced.isRunning && this.#driver.isDue;
    if (!isWanted || this.#turn?.seat !== floor) this.#dropTurn();
    // The command that passed the floor must end first, but a person's `tail -f` holds nobody up.
    if (!isWanted || this.#turn || activity.kind === 'working' || activity.kind === 'sleeping') return;
    const delayMs = this.#owesStep ? 0 : READING_MS / this.#state.speed;
    this.#turn = { seat: floor, timer: setTimeout(() => void this.#takeTurn(floor), delayMs), asking: null };
  }

  async #takeTurn(seat: Seat): Promise<void> {
    const asking = new AbortController();
    this.#turn = { seat, asking, timer: setTimeout(() => this.#become({ thinking: seat }), NOTICEABLE_MS) };
    const move = await this.#driver.think(asking.signal);
    if (!move) return;
    this.#owesStep = false;
    this.#endTurn();
    this.#paced.perform(move);
  }

  #dropTurn(): void {
    this.#turn?.asking?.abort();
    this.#endTurn();
  }

  #endTurn(): void {
    clearTimeout(this.#turn?.timer);
    this.#turn = null;
    if (this.#state.thinking) this.#become({ thinking: null });
  }

  #become(changes: Partial<CrewState>): void {
    this.#state = { ...this.#state, ...changes };
    this.emit('changed', this.#state);
  }
}
