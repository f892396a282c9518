import { type Drill, parseDrill } from '#engine/drills/drill.ts';
import type { EpisodeRecord, Push } from '#shared/api.ts';
import type { Mode } from '#shared/drill.ts';
import { PERSON } from '#shared/team.ts';
import { divergence } from '../history/history.ts';
import type { Recorder } from '../history/recorder.ts';
import { chooserFor } from './catalogue.ts';
import { catchUp } from './catch-up.ts';
import { surpriseDrill } from './choosing.ts';
import { reported, UserError } from './errors.ts';
import { PacedEpisode } from './paced-episode.ts';
import { buildEpisode, type Recording, startRecording } from './recording.ts';
import { readSettings } from './settings.ts';
import type { Workspace } from './workspace.ts';

/** The episodes that people are playing in this process. */
export class LiveEpisodes {
  readonly #workspace: Workspace;
  readonly #push: (push: Push) => void;
  readonly #running = new Map<string, { paced: PacedEpisode; recorder: Recorder }>();
  readonly #resuming = new Map<string, Promise<void>>();

  constructor(workspace: Workspace, push: (push: Push) => void = (): void => {}) {
    this.#workspace = workspace;
    this.#push = push;
  }

  /** With no drill, it is a surprise. */
  start(drill: Drill | undefined, mode: Mode, seed: number): EpisodeRecord {
    const player = readSettings(this.#workspace).playerName;
    const setup = {
      seed,
      mode,
      player,
      attended: true,
      root: false,
      surprise: drill === undefined,
      lineup: { solo: PERSON },
    };
    const recording = startRecording(this.#workspace, drill ?? surpriseDrill(chooserFor(this.#workspace), seed), setup);
    this.#run(recording);
    return this.#workspace.history.get(recording.id).record;
  }

  async resume(id: string): Promise<EpisodeRecord> {
    if (!this.#running.has(id)) {
      const resuming = this.#resuming.get(id) ?? this.#rebuild(id).finally(() => this.#resuming.delete(id));
      this.#resuming.set(id, resuming);
      await resuming;
    }
    // A record does not say that it is paused, so whoever attaches finds the clock running.
    this.get(id).setPaused(false);
    return this.#workspace.history.get(id).record;
  }

  get(id: string): PacedEpisode {
    const running = this.#running.get(id);
    if (!running) throw new UserError('This episode is not running. If it is unfinished, resume it from History.');
    return running.paced;
  }

  /** Does nothing to an episode that is not running. */
  leave(id: string): void {
    const running = this.#running.get(id);
    if (!running) return;
    this.#running.delete(id);
    running.paced.stop();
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

  async #rebuild(id: string): Promise<void> {
    const { history, library } = this.#workspace;
    const { record, setup, recorder } = history.takeOver(id);
    try {
      const episode = buildEpisode(library, parseDrill(setup.drillText, 'the stored drill'), setup);
      const differsAt = await catchUp(episode, record.events);
      if (differsAt !== null) {
        recorder.markDiverged(differsAt);
        throw new UserError(divergence(differsAt));
      }
      this.#run({ id, episode, recorder, opening: record.events });
    } catch (error) {
      recorder.release();
      throw error;
    }
  }

  #run({ id, episode, recorder }: Recording): void {
    const paced = new PacedEpisode(episode, (events) => recorder.append(events));
    this.#running.set(id, { paced, recorder });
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
