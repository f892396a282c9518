import { isDeepStrictEqual } from 'node:util';
import type { Database } from 'better-sqlite3';
import { UserError } from '#engine/errors.ts';
import type { Arrivals } from '#shared/class.ts';
import { writing } from '../database.ts';
import type { History } from '../history.ts';
import type { Bundle } from './bundle.ts';
import { isSameRun, mergedAnnotations } from './merging.ts';
import { type PackedEpisode, pack } from './packed-episode.ts';

const MARK_IMPORTED = `
  UPDATE episodes SET imported = 1, profile = :profile, started_at = :startedAt, diverged_at = :divergedAt WHERE id = :id`;

/** Takes the episodes of bundles into a history. */
export class Imports {
  readonly #database: Database;
  readonly #history: History;

  constructor(database: Database, history: History) {
    this.#database = database;
    this.#history = history;
  }

  /** Takes all of a bundle or nothing. */
  take({ savedAt, episodes }: Bundle): Arrivals {
    const write = (): Arrivals => {
      const arrivals: Arrivals = { added: [], updated: [], known: [], marked: [] };
      for (const episode of episodes) {
        const { id, annotations } = episode;
        const here = this.#database
          .prepare<[string], { lastSavedAt: string; mark: number | null }>(
            'SELECT bundled_at AS lastSavedAt, mark FROM episodes WHERE id = ?',
          )
          .get(id);
        const isLater = savedAt > (here?.lastSavedAt ?? '');
        if (!here) this.#add(episode);
        const fate = here ? this.#merge(episode, isLater) : 'added';
        arrivals[fate].push(id);
        if (episode.whatIf) this.#history.whatIfs.carry(id, episode.whatIf);
        if (isLater && annotations.mark !== null && (here?.mark ?? null) === null) arrivals.marked.push(id);
        if (isLater) this.#database.prepare('UPDATE episodes SET bundled_at = ? WHERE id = ?').run(savedAt, id);
      }
      return arrivals;
    };
    return writing(this.#database, write);
  }

  #add(episode: PackedEpisode): void {
    const { id, profile, startedAt, divergedAt, trace, postmortem, annotations } = episode;
    const history = this.#history;
    history.create({ ...episode, keepsFrames: true }, id).recorder.release();
    this.#database.prepare(MARK_IMPORTED).run({ id, profile, startedAt, divergedAt });
    history.traces.merge(id, trace);
    if (postmortem) history.savePostmortem(id, postmortem);
    history.annotate(id, annotations);
  }

  /** Only a bundle that `isLater` than any before it changes what people wrote, so the order of files does not matter. */
  #merge(theirs: PackedEpisode, isLater: boolean): 'updated' | 'known' {
    const { id } = theirs;
    const history = this.#history;
    const stored = history.get(id);
    const ours = pack(stored);
    const { imported, outcome } = stored.record.summary;
    const goesOn = theirs.events.length > ours.events.length;
    if (!isSameRun(ours, theirs) || (goesOn && (!imported || outcome !== null)))
      throw new UserError(`Its episode ${id} differs from the one in the history, so one of them was altered.`);
    if (goesOn) history.extend(id, theirs.events.slice(ours.events.length));
    const newCalls = history.traces.merge(id, theirs.trace);
    // The postmortem is the player's, so one that was written here for one's own episode stands.
    const [first, second] = imported ? [theirs, ours] : [ours, theirs];
    const postmortem = isLater ? (first.postmortem ?? second.postmortem) : ours.postmortem;
    const annotations = isLater ? mergedAnnotations(ours.annotations, theirs.annotations) : ours.annotations;
    if (postmortem) history.savePostmortem(id, postmortem);
    history.annotate(id, annotations);
    const isEdited = !isDeepStrictEqual([postmortem, annotations], [ours.postmortem, ours.annotations]);
    return goesOn || newCalls > 0 || isEdited ? 'updated' : 'known';
  }
}
