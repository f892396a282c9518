import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { hasDisplay, prepareWindow } from '../../scripts/setup/window.js';
import { startRecording } from '../../src-main/api/recording.ts';
import { Workspace } from '../../src-main/api/workspace.ts';
import { DRILLS } from '../episodes.ts';
import type { Figure } from '../figure.ts';

const STEPS = 2000;
const LINES = ['ls -l /etc', 'df -h', 'journalctl -n 40', 'ps aux', 'incident note still looking', 'seq 2000'];
const WINDOW = join(import.meta.dirname, '../seek-window.js');
const VIRTUAL_DISPLAY = ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1600x1000x24'];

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

export async function measure(): Promise<Figure[]> {
  const home = mkdtempSync(join(tmpdir(), 'brownout-bench-'));
  try {
    record(home);
    await prepareWindow();
    const [command = '', ...args] = [...(hasDisplay() ? [] : VIRTUAL_DISPLAY), process.execPath, WINDOW];
    const env = { ...process.env, BROWNOUT_HOME: home };
    const seeks: Seek[] = JSON.parse(execFileSync(command, args, { env, encoding: 'utf8' }));
    const figure = (what: string, clock: keyof Seek, share: number): Figure => {
      const sorted = seeks.map((seek) => seek[clock]).sort((a, b) => a - b);
      const value = sorted[Math.ceil(share * sorted.length) - 1] ?? Number.NaN;
      return { what: `seek in a 2,000-step replay, ${what}`, value, unit: 'ms', target: { atMost: 50 } };
    };
    return [
      figure('until painted, median', 'ms', 0.5),
      figure('until painted, p95', 'ms', 0.95),
      figure('until painted, slowest', 'ms', 1),
      figure("page's CPU, median", 'cpuMs', 0.5),
      figure("page's CPU, slowest", 'cpuMs', 1),
    ];
  } finally {
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}
