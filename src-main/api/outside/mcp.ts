import { quoteWord } from '#shared/shell-words.ts';
import { chooserFor, drawSeed, drillFor, drillSummaries } from '../drills/catalogue.ts';
import type { OutsideEpisodes, Run } from './episodes.ts';
import { narrationOf, promptFor } from './narration.ts';
import { Runs } from './runs.ts';

const PLAYER = 'mcp client';
const OUTPUT_CHARS = 16_000;

/** Drills for a coding agent, in text. It plays as the `llm` agent does, and resolves for itself. */
export class McpDesk {
  readonly #runs: Runs<Run>;

  constructor(outside: OutsideEpisodes) {
    this.#runs = new Runs(outside);
  }

  /** A drill's id and tags name its cause, so it goes by a number that is its place in this list. */
  listDrills(): string {
    const drills = drillSummaries(this.#runs.outside.workspace.library);
    return drills
      .map(({ title, fleet, level }, index) => `${index + 1}. ${title} (${fleet}, level ${level})`)
      .join('\n');
  }

  start(name: string, seed: number = drawSeed()): string {
    const { workspace } = this.#runs.outside;
    const id = drillSummaries(workspace.library)[Number(name) - 1]?.id ?? name;
    const drill = drillFor({ ...chooserFor(workspace), attempts: () => [] }, id, seed);
    const { episode } = this.#runs.start(
      { protocol: 'mcp', drill, seed, player: PLAYER, resolvesItself: false, maxOutput: OUTPUT_CHARS },
      (started) => ({ episode: started }),
    );
    return `episode_id: ${episode.id}\n\n${promptFor(episode)}\n\n${narrationOf(episode)}`;
  }

  run(command: string, episodeId?: string, reason?: string): string {
    const { episode } = this.#runs.get(episodeId);
    episode.step(command, PLAYER, reason);
    return narrationOf(episode);
  }

  diagnose(component: string, cause: string, episodeId?: string): string {
    return this.run(`incident diagnose ${quoteWord(component)} ${quoteWord(cause)}`, episodeId);
  }

  /** Works wherever the terminal is, even inside `psql`. */
  resolve(episodeId?: string): string {
    const { episode } = this.#runs.get(episodeId);
    episode.finish();
    return narrationOf(episode);
  }

  closeAll(): void {
    this.#runs.closeAll();
  }
}
