import { z } from 'zod';
import { UserError } from '#engine/errors.ts';
import { ModelOptions, WireApi } from '#shared/inference.ts';
import { repairAddress, shownAddress } from './address.ts';

/** Node's fetch gives up by itself after five minutes of silence. */
const LONGEST_IDLE_SECONDS = 300;
/** Shorter ones are placeholders such as "none", and hiding those would only garble text. */
const SHORTEST_SECRET = 8;

export const Endpoint = z.object({
  address: z.string().transform(repairAddress),
  key: z
    .string()
    .regex(/^[!-~]+$/, 'a key has only printable ASCII characters, and no spaces')
    .nullable()
    .default(null),
  /** `chat` changes to `responses` for a model that asks for it. */
  api: WireApi.default('chat'),
  concurrency: z.int().min(1).max(1024).default(2),
  /** How long to keep trying one that is loading, busy or silent. */
  retrySeconds: z.number().min(0).max(86_400).default(300),
  idleSeconds: z.number().positive().max(LONGEST_IDLE_SECONDS).default(240),
});
export type Endpoint = z.infer<typeof Endpoint>;

const model = z.string().min(1);

/** Plain data, so that it can be handed to a worker thread. It holds keys, so it must not be stored or shown. */
export const InferenceSettings = z.object({
  endpoint: Endpoint,
  model: model.nullable().default(null),
  roleModels: z.record(z.string(), model).default({}),
  drillModels: z.record(z.string(), model).default({}),
  /** With no model of its own, it is asked for the same one. */
  fallback: z
    .object({ endpoint: Endpoint, model: model.nullable().default(null) })
    .nullable()
    .default(null),
  options: ModelOptions.prefault({}),
});
export type InferenceSettings = z.infer<typeof InferenceSettings>;

export function modelFor(settings: InferenceSettings, role: string, drill?: string): string {
  const ofDrill = Object.entries(settings.drillModels).find(([id]) => id === drill)?.[1];
  const name = settings.roleModels[role] ?? ofDrill ?? settings.model;
  if (name) return name;
  throw new UserError('No model is chosen. Set MODEL_NAME, or write llm:MODEL. `brownout endpoint` lists the models.');
}

/** What decides the replies, without any key. */
export function fingerprintOf({ endpoint, model, roleModels, drillModels, options }: InferenceSettings): object {
  return { endpoint: shownAddress(endpoint.address), model, roleModels, drillModels, options };
}

/** Endpoints quote the key in their errors, and a model may repeat one. */
export function withoutKeys(text: string, { address, key }: Pick<Endpoint, 'address' | 'key'>): string {
  const inQuery = [...new URL(address).searchParams].filter(([name]) => /key|token|secret|sig|auth|code/i.test(name));
  return [key ?? '', ...inQuery.map(([, value]) => value)]
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .flatMap((secret) => [secret, encodeURIComponent(secret)])
    .reduce((rest, secret) => rest.replaceAll(secret, '[key]'), text);
}
