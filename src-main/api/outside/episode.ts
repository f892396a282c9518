import type { Drill } from '#engine/drills/drill.ts';
import type { Episode, Inside } from '#engine/episode.ts';
import type { Briefing } from '#shared/drill.ts';
import type { LiveEvent } from '#shared/events.ts';
import type { Protocol } from '#shared/origin.ts';
import type { Frame } from '#shared/panels.ts';
import type { Scorecard } from '#shared/scorecard.ts';
import { firstTerminalOf, type Lineup, type Seat } from '#shared/team.ts';
import type { News, Observation } from '../../agents/agent.ts';
import type { Player } from '../../agents/driver.ts';
import { SeatView } from '../../agents/seat-view.ts';
import type { Recorder } from '../../history/recorder.ts';
import { reported } from '../errors.ts';
import type { Cast } from '../playing/cast.ts';
import { startRecording } from '../playing/recording.ts';
import type { Workspace } from '../workspace.ts';
import { Refusal } from './refusal.ts';

/** An empty line is no step, and each action of a client must be one. */
const NOTHING = ':';

export interface OutsideTerms {
  protocol: Protocol;
  drill: Drill;
  seed: number;
  /** What the history calls the client. */
  player: string;
  /** It ends at the first step at which resolving would solve it, and the client is root. */
  resolvesItself: boolean;
  /** The client holds all three seats, and acts for the one that has the floor. */
  team?: boolean;
  /** The protocol shows the client some of the answer. */
  assisted?: boolean;
  /** Without this it is an exam, so `incident hint` is refused. */
  hints?: boolean;
  maxSteps?: number;
  maxMs?: number;
  maxOutput?: number;
}

export interface Taken {
  command: string;
  /** Without colours. */
  output: string;
  status: number;
  /** The change in progress. An episode's add up to its score over 100. */
  gain: number;
}

/** A recorded episode whose steps an outside client asks for, one at a time. */
export class OutsideEpisode {
  /** Its id in the history, which cannot be guessed. */
  readonly id: string;
  readonly terms: OutsideTerms;
  readonly commands: string[] = [];
  readonly #episode: Episode;
  readonly #recorder: Recorder;
  readonly #views: ReadonlyMap<Seat, SeatView>;
  #frame: Frame | undefined;
  #news: readonly News[] = [];
  #observation: Observation | undefined;
  #progress = 0;
  #isClosed = false;

  constructor(workspace: Workspace, terms: OutsideTerms) {
    const { protocol, drill, seed, player, resolvesItself, team, assisted, hints, maxSteps, maxMs, maxOutput } = terms;
    const lineup: Lineup = team ? { orchestrator: player, netops: player, dataops: player } : { solo: player };
    const { id, episode, recorder, opening } = startRecording(workspace, drill, {
      seed,
      mode: hints ? 'practice' : 'exam',
      attended: false,
      surprise: false,
      root: resolvesItself,
      player,
      lineup,
      maxSteps,
      maxMs,
      origin: { protocol, ...(resolvesItself && { resolvesItself }), ...(assisted && { assisted }) },
    });
    this.id = id;
    this.terms = terms;
    this.#episode = episode;
    this.#recorder = recorder;
    this.#views = new Map(
      episode.briefing.seats.map((seat) => [seat, new SeatView(episode.briefing, seat, maxOutput)]),
    );
    this.#see(opening, episode.floor);
  }

  get briefing(): Briefing {
    return this.#episode.briefing;
  }

  get scorecard(): Scorecard | null {
    return this.#episode.scorecard;
  }

  get floor(): Seat {
    return this.#episode.floor;
  }

  get progress(): number {
    return this.#progress;
  }

  get frame(): Frame {
    if (!this.#frame) throw new Error('an episode opens with a frame');
    return this.#frame;
  }

  /** The working directory of the seat that has the floor. */
  get directory(): string {
    return this.#episode.directory(firstTerminalOf(this.floor));
  }

  /** What appeared at the terminal in the latest step, or else at the page. */
  get news(): readonly News[] {
    return this.#news;
  }

  /** The same as an agent would be shown it. Undefined once the episode is over. */
  get observation(): Observation | undefined {
    return this.#observation;
  }

  /** Holds the answer. Only what monitoring or a terminal could show may reach a client that is not `assisted`. */
  get inside(): Inside {
    return this.#episode.inside;
  }

  /** Runs one command line in the seat that has the floor. It is recorded before it is returned. */
  step(command: string, actor = this.terms.player, reasoning = ''): Taken {
    this.refuseIfEnded();
    const episode = this.#episode;
    const seat = episode.floor;
    const terminal = firstTerminalOf(seat);
    episode.runLine(command.trim() ? command : NOTHING, { terminal, actor, reasoning });
    if (episode.prompt(terminal).kind === 'closed') episode.finish();
    else if (this.terms.resolvesItself) episode.finishIfSolved();
    this.commands.push(command);
    const gain = this.#record(seat);
    const steps = this.#news.filter((news) => news.kind === 'step');
    return { command, output: steps.map(({ output }) => output).join(''), status: steps.at(-1)?.status ?? 0, gain };
  }

  /** The agent that would play the seat that has the floor. Its model's calls go into this episode's trace. */
  seat(cast: Cast): Player | undefined {
    return cast.seat(this.#episode, { id: this.id, drill: this.terms.drill.id }).get(this.floor);
  }

  /** Scores it as it stands, and gives the last gain. */
  finish(): number {
    this.refuseIfEnded();
    this.#episode.finish();
    return this.#record(this.#episode.floor);
  }

  /** An unfinished episode stays in the history, without a score. */
  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    try {
      this.#recorder.release();
    } catch (error) {
      // The log is whole, and the lease ends with this process at the latest.
      console.error(reported(error));
    }
  }

  refuseIfEnded(): void {
    if (this.scorecard) throw new Refusal('over', 'This episode is over. Reset to start another.');
    if (this.#isClosed) throw new Refusal('unknown', 'This episode has been closed. Reset to start another.');
  }

  #record(seat: Seat): number {
    const events = this.#episode.drain();
    try {
      this.#recorder.append(events);
    } catch (error) {
      // The log now has a gap, so nothing more may be added to it.
      this.close();
      throw error;
    }
    this.#see(events, seat);
    const before = this.#progress;
    this.#progress = this.#episode.progress;
    if (this.scorecard) this.close();
    return this.#progress - before;
  }

  #see(events: readonly LiveEvent[], seat: Seat): void {
    for (const view of this.#views.values()) view.see(events);
    this.#frame = events.findLast((event) => event.type === 'frame')?.frame ?? this.#frame;
    const view = this.#views.get(seat);
    this.#observation = this.scorecard ? undefined : view?.observe();
    this.#news = this.#observation?.news ?? view?.takeNews() ?? [];
  }
}
