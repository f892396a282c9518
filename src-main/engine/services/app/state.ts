import type { Instance } from '../service.ts';
import type { WorkQueue } from '../work-queue.ts';
import type { AppConfig } from './config.ts';

export interface AppState {
  version: string;
  /** When it will open its port. Null once it has. */
  listensAt: number | null;
  queue: WorkQueue;
  leakedBytes: number;
  responses: Map<number, number>;
  /** Why the database could not be reached in this tick. */
  databaseError: string | null;
  logFailing: boolean;
  openPhotos: number;
  /** The last receipt renderer could not be started. */
  cannotFork: boolean;
  /** The part of this tick's work that needs a processor. A worker that waits for an answer uses none. */
  computedMs: number;
  connectedPhones: number;
}

export type App = Instance<AppConfig, AppState>;
