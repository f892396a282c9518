import { onTestFinished } from 'vitest';
import type { Activity } from '#shared/inference.ts';
import { temporaryFolder } from '../../history/testing/samples.ts';
import { settingsFrom, type Variables } from '../../inference/environment.ts';
import { FakeClock } from '../../inference/testing/fake-clock.ts';
import { castOfAgent } from '../playing/cast.ts';
import { playRecorded } from '../playing/run.ts';
import { Workspace } from '../workspace.ts';
import { exportEpisodes } from './exports.ts';

/** A workspace whose endpoint is the test's own, whatever the environment says. */
export class Rig {
  readonly workspace = new Workspace(temporaryFolder());
  readonly clock = new FakeClock();
  readonly activity: Activity[] = [];

  constructor({ address }: { address: string }, variables: Variables = {}) {
    const { inference } = this.workspace;
    inference.source = () => settingsFrom({ API_BASE_URL: address, MODEL_NAME: 'usual', ...variables });
    inference.clock = this.clock;
    inference.on('activity', (each) => this.activity.push(each));
    onTestFinished(() => this.workspace.close());
  }

  /** Gives the episode's JSON export. */
  async play({
    agent = 'llm',
    drill = 'process_recovery',
    maxSteps = 100,
    signal = new AbortController().signal,
  } = {}) {
    const { workspace } = this;
    const terms = { seed: 1, mode: 'practice', root: false, keepsFrames: false, maxSteps } as const;
    const cast = castOfAgent(workspace, agent, 1);
    const { id } = await playRecorded(workspace, workspace.library.drill(drill, 1), cast, terms, signal);
    return JSON.parse(exportEpisodes(workspace, [id], 'json'));
  }
}
