import type { Episode } from '#engine/episode.ts';
import type { LiveEvent } from '#shared/events.ts';
import type { Seat } from '#shared/team.ts';
import type { Action, Agent } from './agent.ts';
import { SeatView } from './seat-view.ts';

/** An empty line is no step, so an agent that sent nothing else would never reach its limit. */
const NOTHING = ':';
const GIVE_BACK: Action = { command: 'delegate orchestrator I have nothing more to try.', reasoning: '' };

export interface Player {
  name: string;
  agent: Agent;
}

/** Lets agents take their turns in an episode. It must be shown every event, whoever caused it. */
export class Driver {
  readonly #episode: Episode;
  readonly #seats: ReadonlyMap<Seat, Player & { view: SeatView }>;

  /** A seat that is not among `players` is a person's. */
  constructor(episode: Episode, players: ReadonlyMap<Seat, Player>, maxOutput?: number) {
    this.#episode = episode;
    this.#seats = new Map(
      [...players].map(([seat, player]) => [
        seat,
        { ...player, view: new SeatView(episode.briefing, seat, maxOutput) },
      ]),
    );
  }

  /** An agent has the floor, and nothing is running at its terminal. */
  get isDue(): boolean {
    const seat = this.#seats.get(this.#episode.floor);
    const kind = seat?.view.terminal?.prompt.kind ?? 'closed';
    return seat !== undefined && !this.#episode.scorecard && (kind === 'line' || kind === 'closed');
  }

  see(events: readonly LiveEvent[]): void {
    for (const { view } of this.#seats.values()) view.see(events);
  }

  /** Has the agent with the floor take one step. If it breaks down, the episode ends unscored. After an abort, nothing has run. */
  async step(signal?: AbortSignal): Promise<void> {
    const episode = this.#episode;
    const seat = this.#seats.get(episode.floor);
    const terminal = seat?.view.terminal?.terminal;
    const observation = seat?.view.observe();
    if (!seat || !observation) {
      episode.finish();
      return;
    }
    try {
      const isLeader = observation.seat === episode.briefing.seats[0];
      const action = (await seat.agent.act(observation, signal)) ?? (isLeader ? null : GIVE_BACK);
      if (signal?.aborted) return;
      if (action)
        episode.runLine(action.command.trim() ? action.command : NOTHING, {
          terminal,
          actor: seat.name,
          reasoning: action.reasoning,
        });
      else episode.finish();
    } catch (error) {
      if (signal?.aborted) return;
      episode.abandon(
        `${seat.name} broke down, so this run does not count: ${error instanceof Error ? error.message : error}`,
      );
    }
  }

  /** Plays to the end with agents in every seat. `record` gets each step's events. */
  async playOut(record: (events: LiveEvent[]) => void, signal?: AbortSignal): Promise<void> {
    while (!this.#episode.scorecard && !signal?.aborted) {
      await this.step(signal);
      const events = this.#episode.drain();
      record(events);
      this.see(events);
    }
  }
}
