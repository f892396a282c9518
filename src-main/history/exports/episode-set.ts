import type { StoredEpisode } from '../stored-episode.ts';

/** Episodes that are loaded one at a time, as they are asked for. An array will do. */
export interface EpisodeSet extends Iterable<StoredEpisode> {
  readonly length: number;
}

/** A file, bit by bit. */
export type Chunks = Iterable<string | Uint8Array>;
