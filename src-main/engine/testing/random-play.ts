import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { EpisodeEvent } from '#shared/events.ts';
import { Episode } from '../episode.ts';
import { UserError } from '../errors.ts';
import { HOUR } from '../text/time.ts';
import { Dice } from '../world/chance.ts';
import { drillNamed } from './drills.ts';
import { checkFiles, checkWorld } from './invariants.ts';
import { randomLines } from './random-lines.ts';
import { fleetNamed } from './sandbox.ts';

export interface Plan {
  drill: string;
  seed: number;
  steps: number;
}

export interface RandomRun {
  /** Fewer than planned if the drill ended. */
  steps: number;
  /** Of all that was printed. */
  digest: string;
  fault: { line: string; error: string } | null;
}

/** Gives a terminal at a shell's prompt, whatever the last line has left open. */
function freeTerminal(episode: Episode, terminal: number): number {
  const prompt = episode.prompt(terminal);
  if (prompt.kind === 'line' && prompt.program === 'bash' && !prompt.continuation) return terminal;
  if (prompt.kind !== 'closed') episode.feed({ kind: 'close', terminal });
  episode.feed({ kind: 'open', terminal: terminal + 1, columns: 120, rows: 40 });
  while (episode.activity.kind === 'working') episode.advance();
  return terminal + 1;
}

/** Plays and grades one episode of random lines, and stops at the first bug or broken invariant. */
export function playAtRandom({ drill: id, seed, steps: most }: Plan, onLine = (_: string) => {}): RandomRun {
  const drill = drillNamed(id);
  const terms = {
    mode: 'practice',
    attended: false,
    root: false,
    actor: 'chance',
    maxSteps: 10 * most,
    maxMs: 12 * HOUR,
  } as const;
  const printed = createHash('sha256');
  let [steps, terminal, latest, line] = [0, 1, Number.NEGATIVE_INFINITY, '(the start)'];

  function check(episode: Episode): void {
    for (const event of episode.drain()) {
      if (event.type !== 'overflow') EpisodeEvent.parse(event);
      if (event.type === 'output') printed.update(event.text);
      // A crash makes a run unscored, and `assess` throws it.
      if (event.type === 'output' && event.text.includes(': internal error, ')) episode.assess();
    }
    assert(episode.elapsedMs >= latest, 'the clock ran backwards');
    latest = episode.elapsedMs;
    checkWorld(episode.inside.world);
  }

  try {
    const episode = new Episode({ drill, fleet: fleetNamed(drill.fleet), seed, ...terms });
    const nextLine = randomLines(episode, new Dice(seed, `random play of ${id}`));
    while (steps < most && !episode.scorecard) {
      terminal = freeTerminal(episode, terminal);
      line = nextLine();
      onLine(line);
      try {
        episode.runLine(line, { terminal });
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
      }
      steps++;
      check(episode);
    }
    line = '(the grading)';
    onLine(line);
    episode.finish();
    check(episode);
    checkFiles(episode.inside.world);
    if (episode.scorecard?.outcome === 'unscored') assert.fail(episode.assess().verdict);
    return { steps, digest: printed.digest('hex'), fault: null };
  } catch (error) {
    return { steps, digest: '', fault: { line, error: error.stack ?? String(error) } };
  }
}
