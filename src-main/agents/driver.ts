import type { Episode } from '#engine/episode.ts';
import type { LiveEvent } from '#shared/events.ts';
import type { Seat } from '#shared/team.ts';
import { type Action, type Agent, Forfeit, Setback } from './agent.ts';
import { SeatView } from './seat-view.ts';

/** An empty line is no step, so an agent that sent nothing else would never reach its limit. */
const NOTHING = ':';
const GIVE_BACK: Action = { command: 'delegate orchestrator I have nothing more to try.', reasoning: '' };

export interface Player {
  name: string;
  agent: Agent;
}

/** What an agent decided, ready to be done. */
export type Move = () => void;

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

  /** An agent has the floor, nothing is running at its terminal, and no command there is half typed. */
  get isDue(): boolean {
    const seat = this.#seats.get(this.#episode.floor);
    const prompt = seat?.view.terminal?.prompt;
    const isFree = !prompt || (prompt.kind === 'line' && !prompt.continuation);
    return seat !== undefined && !this.#episode.scorecard && isFree;
  }

  see(events: readonly LiveEvent[]): void {
    for (const { view } of this.#seats.values()) view.see(events);
  }

  /** Takes the agents through the log of a resumed episode, so that each goes on where it left off. */
  async recall(log: readonly LiveEvent[]): Promise<void> {
    for (const event of log) {
      const { input, actor } = event.type === 'input' ? event : { input: undefined, actor: undefined };
      if (input?.kind === 'line' && input.reasoning !== undefined) {
        const seat = this.#seats.get(this.#episode.seatAt(input.terminal));
        // In a fork, what another agent did is only news.
        const observation = seat?.name === actor ? seat?.view.observe() : undefined;
        const action = { command: input.text, reasoning: input.reasoning };
        if (observation && seat?.agent.recall) seat.agent.recall(observation, action);
        else if (observation) await seat?.agent.act(observation);
      }
      this.see([event]);
    }
  }

  /** Asks the agent with the floor, and changes nothing until its move is made. After an abort there is no move. */
  async think(signal?: AbortSignal): Promise<Move | undefined> {
    const episode = this.#episode;
    const seat = this.#seats.get(episode.floor);
    const terminal = seat?.view.terminal?.terminal;
    const observation = seat?.view.observe();
    if (!seat || !observation) return () => episode.finish();
    const takeBack = (): void => seat.view.takeBack(observation.news);
    signal?.addEventListener('abort', takeBack);
    try {
      const isLeader = observation.seat === episode.briefing.seats[0];
      const action = (await seat.agent.act(observation, signal)) ?? (isLeader ? null : GIVE_BACK);
      return signal?.aborted ? undefined : () => this.#carryOut(action, seat.name, terminal);
    } catch (error) {
      return signal?.aborted ? undefined : () => this.#breakDown(seat.name, error);
    } finally {
      signal?.removeEventListener('abort', takeBack);
    }
  }

  /** Has the agent with the floor take one step. If it breaks down, the episode ends unscored. After an abort, nothing has run. */
  async step(signal?: AbortSignal): Promise<void> {
    (await this.think(signal))?.();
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

  #carryOut(action: Action | null, actor: string, terminal: number | undefined): void {
    try {
      if (!action) this.#episode.finish();
      else {
        const { command, reasoning } = action;
        this.#episode.runLine(command.trim() ? command : NOTHING, { terminal, actor, reasoning });
      }
    } catch (error) {
      this.#breakDown(actor, error);
    }
  }

  #breakDown(name: string, error: unknown): void {
    const reason = error instanceof Error ? error.message : error;
    if (error instanceof Forfeit) this.#episode.forfeit(error.message);
    else if (error instanceof Setback) this.#episode.abandon(error.message);
    else this.#episode.abandon(`${name} broke down, so this run does not count: ${reason}`);
  }
}
