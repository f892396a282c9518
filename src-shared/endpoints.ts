import { z } from 'zod';
import { ModelOptions, WireApi } from './inference.ts';

/** Node's fetch gives up by itself after five minutes of silence. */
const LONGEST_IDLE_SECONDS = 300;

export const ApiKey = z.string().regex(/^[!-~]+$/, 'a key has only printable ASCII characters, and no spaces');

/** How an endpoint is spoken to. */
export const Connection = z.object({
  /** `chat` changes to `responses` for a model that asks for it. */
  api: WireApi.default('chat'),
  concurrency: z.int().min(1).max(1024).default(2),
  /** How long to keep trying one that is loading, busy or silent. */
  retrySeconds: z.number().min(0).max(86_400).default(300),
  idleSeconds: z.number().positive().max(LONGEST_IDLE_SECONDS).default(240),
});
export type Connection = z.infer<typeof Connection>;

const name = z.string().trim().min(1).max(300);

export const EndpointPlace = z.enum(['main', 'fallback']);
export type EndpointPlace = z.infer<typeof EndpointPlace>;

export const EndpointDraft = z.object({
  address: z.string().max(2000),
  /** Left out, the key that was given for this very address stays. Null forgets it. */
  key: z.string().max(8192).nullable().optional(),
  model: name.nullable(),
});
export type EndpointDraft = z.infer<typeof EndpointDraft>;

/** What the form in Settings holds. */
export const EndpointsDraft = z.object({
  main: EndpointDraft,
  fallback: EndpointDraft.nullable().default(null),
  roleModels: z.record(name, name).default({}),
  drillModels: z.record(name, name).default({}),
  connection: Connection.prefault({}),
  options: ModelOptions.prefault({}),
});
export type EndpointsDraft = z.infer<typeof EndpointsDraft>;

/** An endpoint as it stands in the form, saved or not. */
export const EndpointTrial = z.object({ place: EndpointPlace, draft: EndpointDraft, connection: Connection });
export type EndpointTrial = z.infer<typeof EndpointTrial>;

/** `lost` was kept for an earlier run only, or the keyring no longer opens it. */
export type KeyState = 'none' | 'sealed' | 'this-run' | 'environment' | 'lost';

export interface SavedEndpoint extends Omit<EndpointDraft, 'key'> {
  keyState: KeyState;
}

export interface SavedEndpoints extends Omit<EndpointsDraft, EndpointPlace> {
  main: SavedEndpoint;
  fallback: SavedEndpoint | null;
}

/** It holds no key. */
export interface EndpointsView {
  saved: SavedEndpoints | null;
  /** What applies while nothing is saved. */
  environment: { address: string; model: string | null } | { problem: string } | null;
  hasKeyring: boolean;
}
