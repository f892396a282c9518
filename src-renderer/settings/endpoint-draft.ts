import {
  Connection,
  type EndpointDraft,
  type EndpointsDraft,
  type SavedEndpoint,
  type SavedEndpoints,
} from '#shared/endpoints.ts';
import { ModelOptions } from '#shared/inference.ts';

export const NO_ENDPOINT: EndpointDraft = { address: '', model: null };

const unsaved = ({ address, model }: SavedEndpoint): EndpointDraft => ({ address, model });

export function draftOf(saved: SavedEndpoints | null): EndpointsDraft {
  if (saved) return { ...saved, main: unsaved(saved.main), fallback: saved.fallback && unsaved(saved.fallback) };
  const defaults = { connection: Connection.parse({}), options: ModelOptions.parse({}) };
  return { main: NO_ENDPOINT, fallback: null, roleModels: {}, drillModels: {}, ...defaults };
}

const withoutBlanks = (models: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(models).filter(([, model]) => model.trim() !== ''));

/** A model that was left blank is no choice. */
export function tidied(draft: EndpointsDraft): EndpointsDraft {
  return { ...draft, roleModels: withoutBlanks(draft.roleModels), drillModels: withoutBlanks(draft.drillModels) };
}
