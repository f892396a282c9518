import type { OutsideEpisode, OutsideTerms } from './episode.ts';
import type { OutsideEpisodes, Run } from './episodes.ts';
import { Refusal } from './refusal.ts';

interface Entry<Kept> {
  run: Kept;
  /** A client chose its key, or has asked for it by key. */
  isNamed: boolean;
}

/** The episodes that one way in can reach, such as a protocol's HTTP routes or a single socket, each under a key. */
export class Runs<Kept extends Run> {
  readonly outside: OutsideEpisodes;
  readonly #entries = new Map<string, Entry<Kept>>();
  #latest: string | undefined;

  constructor(outside: OutsideEpisodes) {
    this.outside = outside;
  }

  get all(): [key: string, run: Kept][] {
    return [...this.#entries].map(([key, { run }]) => [key, run]);
  }

  /** Replaces what was under `key`. Without one, the key is the episode's id. */
  start(terms: OutsideTerms, keep: (episode: OutsideEpisode) => Kept, key?: string): Kept {
    const replaced = key === undefined ? undefined : this.#entries.get(key)?.run.episode;
    const episode = this.outside.start(
      terms,
      {
        // Clients that know only one episode just reset again, and leave the old one behind.
        isSpare: () => !entry.isNamed && this.#latest !== name,
        onClosed: () => {
          this.#entries.delete(name);
          entry.run.onClosed?.();
        },
      },
      replaced,
    );
    const name = key ?? episode.id;
    const entry: Entry<Kept> = { run: keep(episode), isNamed: key !== undefined };
    this.#entries.set(name, entry);
    this.#latest = name;
    return entry.run;
  }

  /** Without a key, the latest. */
  get(key?: string): Kept {
    const name = key ?? this.#latest;
    if (name === undefined) throw new Refusal('absent', 'There is no episode yet. Start one first.');
    const entry = this.#entries.get(name);
    if (!entry && key === undefined)
      throw new Refusal('absent', 'The latest episode has been closed. Start one first.');
    if (!entry) throw new Refusal('unknown', `There is no episode "${key}". It may have been closed.`);
    entry.isNamed ||= key !== undefined;
    this.outside.touch(entry.run.episode);
    return entry.run;
  }

  close(key: string): void {
    this.outside.close(this.get(key).episode);
  }

  closeAll(): void {
    for (const { run } of this.#entries.values()) this.outside.close(run.episode);
  }
}
