import { jsonText } from '#shared/escapes.ts';
import type { StoredEpisode } from '../stored-episode.ts';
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

/** One line of JSON Lines. It holds nothing that a terminal acts on, or that some reader takes for a line's end. */
export function jsonLine(value: unknown): string {
  // Arrow, and so `datasets`, refuses half of a surrogate pair.
  const text = JSON.stringify(value, (_, each) => (typeof each === 'string' ? each.toWellFormed() : each));
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `${text.replace(/[\x7f-\x9f\u2028\u2029]/g, escaped)}\n`;
}
