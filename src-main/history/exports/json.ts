import { jsonText } from '#shared/escapes.ts';
import type { StoredEpisode } from '../history.ts';
import type { EpisodeSet } from './episode-set.ts';

/** One document, or with `asArray` an array of them. */
export function* jsonDocuments(
  episodes: EpisodeSet,
  documentOf: (episode: StoredEpisode) => unknown,
  asArray: boolean,
): Iterable<string> {
  let before = '[\n';
  for (const episode of episodes) {
    const text = jsonText(documentOf(episode));
    yield asArray ? before + text.trimEnd() : text;
    before = ',\n';
  }
  if (asArray) yield '\n]\n';
}
