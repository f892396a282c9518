import { z } from 'zod';
import { UserError } from '#engine/errors.ts';
import { ApiKey, Connection } from '#shared/endpoints.ts';
import { ModelOptions } from '#shared/inference.ts';
import { repairAddress, shownAddress } from './address.ts';

/** Shorter ones are placeholders such as "none", and hiding those would only garble text. */
const SHORTEST_SECRET = 8;

export const Endpoint = Connection.extend({
  address: z.string().transform(repairAddress),
  key: ApiKey.nullable().default(null),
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

export function keysInQuery(address: string): string[] {
  const named = [...new URL(address).searchParams].filter(([name]) => /key|token|secret|sig|auth|code/i.test(name));
  return named.map(([, value]) => value);
}

/** Endpoints quote the key in their errors, and a model may repeat one. */
export function withoutKeys(text: string, { address, key }: Pick<Endpoint, 'address' | 'key'>): string {
  return [key ?? '', ...keysInQuery(address)]
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .flatMap((secret) => [secret, encodeURIComponent(secret)])
    .reduce((rest, secret) => rest.replaceAll(secret, '[key]'), text);
}
