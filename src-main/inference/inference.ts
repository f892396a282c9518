import { EventEmitter } from 'node:events';
import { UserError } from '#engine/errors.ts';
import type { Activity } from '#shared/inference.ts';
import type { Plumbing } from './client.ts';
import { type Clock, REAL_CLOCK } from './clock.ts';
import { settingsFrom } from './environment.ts';
import { type Limiter, ProcessLimiter } from './limiter.ts';
import type { InferenceSettings } from './settings.ts';

interface Signals {
  activity: [activity: Activity];
  /** A call is over, and in the trace if it could be written. */
  called: [call: Pick<Activity, 'episode' | 'role'>];
}

/** A process's way to its endpoints. `activity` tells of every call of an episode as it happens. */
export class Inference extends EventEmitter<Signals> implements Plumbing {
  /** Asked anew for each episode. The app and `--env-file` put their own source here. */
  source: () => InferenceSettings | null = () => settingsFrom(process.env);
  /** Each door has its own way. */
  howToSet = 'Set API_BASE_URL and MODEL_NAME, or give --env-file.';
  clock: Clock = REAL_CLOCK;
  limiter: Limiter = new ProcessLimiter();

  /** Throws `UserError` if no endpoint is set, or a setting is wrong. */
  settings(): InferenceSettings {
    const settings = this.source();
    if (settings) return settings;
    throw new UserError(`No LLM endpoint is set. ${this.howToSet}`);
  }
}
