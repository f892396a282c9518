import { EventEmitter } from 'node:events';
import { type Drill, parseDrill } from '#engine/drills/drill.ts';
import type { Episode } from '#engine/episode.ts';
import type { LiveRecord, Push } from '#shared/api.ts';
import { type CrewState, type Direction, seatsAtKeyboard } from '#shared/crew.ts';
import type { Mode } from '#shared/drill.ts';
import type { RoomView } from '#shared/room.ts';
import { ALONE, isAlone, type Lineup, PERSON, playersOf, type Seat, seatsOfPerson } from '#shared/team.ts';
import type { Input, TerminalInput } from '#shared/terminal.ts';
import { Driver } from '../../agents/driver.ts';
import { nameOf } from '../../agents/roster.ts';
import type { Recorder } from '../../history/recorder.ts';
import { divergence } from '../../history/summary.ts';
import { chooserFor } from '../drills/catalogue.ts';
import { surpriseDrill } from '../drills/choosing.ts';
import { reported, UsageError, UserError } from '../errors.ts';
import { readSettings } from '../settings.ts';
import type { Workspace } from '../workspace.ts';
import { type Cast, castOfLineup } from './cast.ts';
import { catchUp } from './catch-up.ts';
import { Crew } from './crew.ts';
import { PacedEpisode } from './paced-episode.ts';
import { buildEpisode, type Recording, type Setup, startRecording } from './recording.ts';

interface Running {
  episode: Episode;
  paced: PacedEpisode;
  recorder: Recorder;
  lineup: Lineup;
  crew: Crew | null;
  /** What the record calls whoever is at the keyboard. */
  person: string;
}

type Pace = Omit<CrewState, 'thinking'>;

const USUAL_PACE: Pace = { status: 'playing', speed: 1 };

function seatOf(episode: Episode, input: TerminalInput): Seat | undefined {
  return input.kind === 'open' ? (input.seat ?? episode.briefing.seats[0]) : episode.seatAt(input.terminal);
}

/** The episodes that are being played or watched in this process. `turnover` says that one has begun or ceased to run. */
export class LiveEpisodes extends EventEmitter<{ turnover: [id: string] }> {
  readonly #workspace: Workspace;
  readonly #push: (push: Push) => void;
  readonly #running = new Map<string, Running>();
  readonly #resuming = new Map<string, Promise<void>>();

  constructor(workspace: Workspace, push: (push: Push) => void = (): void => {}) {
    super();
    this.#workspace = workspace;
    this.#push = push;
  }

  /** With no drill, it is a surprise. */
  start(drill: Drill | undefined, mode: Mode, seed: number, lineup: Lineup = ALONE): LiveRecord {
    if (mode === 'on-call' && !isAlone(lineup))
      throw new UsageError('Agents play on the turn clock, so only a person alone can go on call.');
    const cast = this.cast(lineup, seed);
    const terms = { seed, mode, attended: true, surprise: drill === undefined };
    return this.#record(this.launch(drill ?? surpriseDrill(chooserFor(this.#workspace), seed), cast, terms));
  }

  /** Throws if an agent cannot be had. */
  cast(lineup: Lineup, seed: number): Cast {
    return castOfLineup(this.#workspace, nameOf(lineup, readSettings(this.#workspace).playerName), lineup, seed);
  }

  /** Gives the new episode's id. */
  launch(drill: Drill, cast: Cast, terms: Omit<Setup, 'player' | 'lineup' | 'root'>, speed = USUAL_PACE.speed): string {
    const { name: player, lineup } = cast;
    const recording = startRecording(this.#workspace, drill, { ...terms, root: false, player, lineup });
    const driver = new Driver(recording.episode, cast.seat(recording.episode, { id: recording.id, drill: drill.id }));
    driver.see(recording.opening);
    this.#run(recording, lineup, driver, { ...USUAL_PACE, speed });
    return recording.id;
  }

  /** Has `cast` go on with a fork, from where its log ends. */
  async carryOn(recording: Recording, cast: Cast, drill: string): Promise<LiveRecord> {
    const { id, episode, recorder, opening } = recording;
    try {
      const driver = new Driver(episode, cast.seat(episode, { id, drill }));
      await driver.recall(opening);
      this.#run(recording, cast.lineup, driver, USUAL_PACE);
    } catch (error) {
      recorder.release();
      throw error;
    }
    return this.#record(id);
  }

  async resume(id: string): Promise<LiveRecord> {
    if (!this.#running.has(id)) {
      const resuming = this.#resuming.get(id) ?? this.#rebuild(id).finally(() => this.#resuming.delete(id));
      this.#resuming.set(id, resuming);
      await resuming;
    }
    // A record does not say that it is paused, so whoever attaches finds the clock running.
    this.get(id).setPaused(false);
    return this.#record(id);
  }

  get(id: string): PacedEpisode {
    return this.#find(id).paced;
  }

  /** Gives the answer away. Null for an episode that is not running. */
  backstage(id: string): RoomView | null {
    const running = this.#running.get(id);
    if (!running) return null;
    const { episode, paced } = running;
    return { ...episode.backstage(), title: episode.briefing.title, paused: paced.isHeld };
  }

  /** Takes an input from the person, in their name, unless it is for a seat that an agent holds. */
  feed(id: string, input: Input): void {
    const { episode, paced, lineup, crew, person } = this.#find(id);
    const held: (Seat | undefined)[] = seatsAtKeyboard(lineup, crew?.state ?? null);
    const isAllowed = !crew || ('terminal' in input ? held.includes(seatOf(episode, input)) : held.length > 0);
    if (isAllowed) paced.feed(input, person);
    // A resize may have been on its way when the keyboard was handed back.
    else if (input.kind !== 'resize') throw new UserError('An agent has this terminal.');
  }

  direct(id: string, direction: Direction): void {
    const { episode, lineup, crew } = this.#find(id);
    if (!crew) throw new UserError('No agent plays in this episode.');
    if (direction.order === 'take' && (episode.briefing.contest || seatsOfPerson(lineup).length > 0))
      throw new UserError('The keyboard can only be taken while watching, not in a match or from a team mate.');
    crew.direct(direction);
  }

  /** Does nothing to an episode that is not running. */
  leave(id: string): void {
    const running = this.#running.get(id);
    if (!running) return;
    this.#running.delete(id);
    running.crew?.stop();
    running.paced.stop();
    this.emit('turnover', id);
    try {
      running.recorder.release();
    } catch (error) {
      // The log is whole, and the lease ends with this process at the latest.
      console.error(reported(error));
    }
  }

  leaveAll(): void {
    for (const id of this.#running.keys()) this.leave(id);
  }

  #find(id: string): Running {
    const running = this.#running.get(id);
    if (!running) throw new UserError('This episode is not running. If it is unfinished, resume it from History.');
    return running;
  }

  #record(id: string): LiveRecord {
    return { ...this.#workspace.history.get(id).record, crew: this.#find(id).crew?.state ?? null };
  }

  async #rebuild(id: string): Promise<void> {
    const { history, library } = this.#workspace;
    const { record, setup, trace, recorder } = history.takeOver(id);
    try {
      const { lineup, seed } = setup;
      const cast = this.cast(lineup, seed);
      const drill = parseDrill(setup.drillText, 'the stored drill');
      const episode = buildEpisode(library, drill, setup);
      const driver = new Driver(episode, cast.seat(episode, { id, drill: drill.id, earlier: trace.calls }));
      const differsAt = await catchUp(episode, record.events);
      if (differsAt !== null) {
        recorder.markDiverged(differsAt);
        throw new UserError(divergence(differsAt));
      }
      await driver.recall(record.events);
      // Someone who only watches gets a moment to see where things stand.
      const status = seatsOfPerson(lineup).length > 0 ? 'playing' : 'paused';
      this.#run({ id, episode, recorder, opening: record.events }, lineup, driver, { ...USUAL_PACE, status });
    } catch (error) {
      recorder.release();
      throw error;
    }
  }

  #run({ id, episode, recorder }: Recording, lineup: Lineup, driver: Driver, pace: Pace): void {
    const person = readSettings(this.#workspace).playerName;
    const paced = new PacedEpisode(episode, (events) => recorder.append(events));
    const hasAgents = playersOf(lineup).some(([, name]) => name !== PERSON);
    const crew = hasAgents ? new Crew(episode, paced, driver, pace) : null;
    this.#running.set(id, { episode, paced, recorder, lineup, crew, person });
    this.emit('turnover', id);
    crew?.on('changed', (state) => this.#push({ kind: 'crew', id, crew: state }));
    paced.on('paused', (paused) => this.#push({ kind: 'paused', id, paused }));
    paced.on('events', (events) => {
      if (episode.scorecard) this.leave(id);
      this.#push({ kind: 'events', id, events });
    });
    paced.on('failed', (error) => {
      this.leave(id);
      this.#push({ kind: 'failed', id, error });
    });
  }
}
