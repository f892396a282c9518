import { startRecording } from '../../src-main/api/playing/recording.ts';
import { Workspace } from '../../src-main/api/workspace.ts';
import { DRILLS } from '../episodes.ts';
import type { Figure, Measure } from '../figure.ts';
import { inNewHome, reportOfWindow } from '../product.ts';
import { percentile } from '../timing.ts';

const STEPS = 2000;
const LINES = ['ls -l /etc', 'df -h', 'journalctl -n 40', 'ps aux', 'incident note still looking', 'seq 2000'];

interface Seek {
  ms: number;
  /** Of the page's main thread. A busy machine changes it much less. */
  cpuMs: number;
}

/** An agent's episode, because its replay has the most to draw: a log of reasons as well as the panels. */
function record(home: string): void {
  const workspace = new Workspace(home);
  const terms = { seed: 1, mode: 'practice', attended: true, root: false, surprise: false } as const;
  const limits = { maxSteps: STEPS, maxMs: STEPS * 60_000 };
  const setup = { ...terms, ...limits, player: 'heuristic', lineup: { solo: 'heuristic' } };
  const { episode, recorder } = startRecording(workspace, workspace.library.drill(DRILLS['single-host']), setup);
  for (let step = 0; step < STEPS; step++) {
    episode.runLine(LINES[step % LINES.length] ?? '', { reasoning: `Step ${step + 1} may show what is wrong.` });
    recorder.append(episode.drain());
  }
  recorder.release();
  const [{ steps = 0 } = {}] = workspace.history.list({ limit: 1 }).episodes;
  workspace.close();
  if (steps !== STEPS) throw new Error(`the episode has ${steps} steps`);
}

export const measure: Measure = () =>
  inNewHome(async (home) => {
    record(home);
    const seeks = await reportOfWindow<Seek[]>('seek.js', home);
    const figure = (what: string, clock: keyof Seek, share: number): Figure => {
      const value = percentile(
        seeks.map((seek) => seek[clock]),
        share,
      );
      return { what: `Seek in a 2,000-step replay, ${what}`, value, unit: 'ms', target: { atMost: 50 } };
    };
    return [
      figure('until painted, median', 'ms', 0.5),
      figure('until painted, slowest', 'ms', 1),
      figure("the page's CPU, slowest", 'cpuMs', 1),
    ];
  });
