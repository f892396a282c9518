import { z } from 'zod';
import {
  ApiKey,
  type Connection,
  EndpointDraft,
  type EndpointPlace,
  EndpointsDraft,
  type EndpointsView,
  type KeyState,
  type SavedEndpoint,
} from '#shared/endpoints.ts';
import { isSameServer, repairAddress, shownAddress } from '../../inference/address.ts';
import { Endpoint, InferenceSettings, keysInQuery } from '../../inference/settings.ts';
import { UsageError, UserError } from '../errors.ts';
import type { Workspace } from '../workspace.ts';
import { type Keyring, openKey, sealKey } from './keyring.ts';

export const ENDPOINTS_SETTING = 'endpoints';
const PASTED_KEY = /^\s*(sk-|hf_)[\w-]{20,}\s*$/;

/** `hasKey` with nothing sealed means that the key was kept for one run only. */
const StoredEndpoint = EndpointDraft.omit({ key: true }).extend({ hasKey: z.boolean(), sealed: z.string().nullable() });
type StoredEndpoint = z.infer<typeof StoredEndpoint>;
const Stored = EndpointsDraft.extend({ main: StoredEndpoint, fallback: StoredEndpoint.nullable() });
type Stored = z.infer<typeof Stored>;

type HeldKeys = Partial<Record<EndpointPlace, { address: string; key: string }>>;

/** An address is saved and shown in clear, so it must hold no key. */
function addressOf({ address: given }: EndpointDraft): string {
  if (PASTED_KEY.test(given)) throw new UsageError('The address looks like a key. Put that in the field for the key.');
  const address = repairAddress(given);
  if (keysInQuery(address).length === 0) return address;
  throw new UsageError('An address is saved in clear, so its query must hold no key. Use the key, or `API_BASE_URL`.');
}

function newKeyOf({ key }: EndpointDraft): string | null {
  const text = key?.trim();
  if (!text) return null;
  if (ApiKey.safeParse(text).success) return text;
  throw new UsageError('A key has only printable ASCII characters, and no spaces. Paste it again.');
}

/** The endpoints that were set in the window. While there are none, the environment applies. */
export class EndpointStore {
  readonly #workspace: Workspace;
  readonly #keyring: Keyring | null;
  readonly #fromEnvironment: () => InferenceSettings | null;
  /** The keys that could not be sealed. */
  #unsealed: HeldKeys = {};

  /** Becomes the workspace's source of settings. */
  constructor(workspace: Workspace, keyring: Keyring | null) {
    this.#workspace = workspace;
    this.#keyring = keyring;
    this.#fromEnvironment = workspace.inference.source;
    workspace.inference.source = () => this.#settings();
    workspace.inference.howToSet = 'Set one in Settings.';
  }

  view(): EndpointsView {
    const stored = this.#read();
    const shown = (place: EndpointPlace, endpoint: StoredEndpoint): SavedEndpoint => ({
      address: endpoint.address,
      model: endpoint.model,
      keyState: this.#keyOf(place, endpoint).state,
    });
    const environment = this.#environment();
    return {
      saved: stored && {
        ...stored,
        main: shown('main', stored.main),
        fallback: stored.fallback && shown('fallback', stored.fallback),
      },
      environment:
        environment instanceof UserError
          ? { problem: environment.message }
          : environment && { address: shownAddress(environment.endpoint.address), model: environment.model },
      hasKeyring: this.#keyring !== null,
    };
  }

  /** Contacts nothing. If it throws, nothing has changed. */
  save(draft: EndpointsDraft): EndpointsView {
    const unsealed: HeldKeys = {};
    const toStore = (place: EndpointPlace, endpoint: EndpointDraft): StoredEndpoint => {
      const stored = this.#carriedOver(place, endpoint);
      const { address } = stored;
      const key = newKeyOf(endpoint) ?? this.#unsealedKey(place, stored);
      if (key === null) return stored;
      const sealed = sealKey(this.#keyring, address, key);
      if (sealed === null) unsealed[place] = { address, key };
      return { ...stored, hasKey: true, sealed };
    };
    const main = toStore('main', draft.main);
    if (main.model === null) throw new UsageError('Choose a model. “List models” asks the endpoint which it has.');
    const stored: Stored = { ...draft, main, fallback: draft.fallback && toStore('fallback', draft.fallback) };
    this.#workspace.history.saveSettings({ [ENDPOINTS_SETTING]: JSON.stringify(stored) });
    this.#unsealed = unsealed;
    return this.view();
  }

  remove(): EndpointsView {
    this.#workspace.history.saveSettings({ [ENDPOINTS_SETTING]: 'null' });
    this.#unsealed = {};
    return this.view();
  }

  /** The endpoint that saving this draft would give. */
  resolve(place: EndpointPlace, draft: EndpointDraft, connection: Connection): Endpoint {
    const stored = this.#carriedOver(place, draft);
    const key = newKeyOf(draft) ?? this.#keyOf(place, stored).key;
    return Endpoint.parse({ ...connection, address: stored.address, key });
  }

  #settings(): InferenceSettings | null {
    const stored = this.#read();
    if (!stored) return this.#fromEnvironment();
    const { main, fallback, connection, ...rest } = stored;
    const opened = (place: EndpointPlace, endpoint: StoredEndpoint): object => {
      const { key, state } = this.#keyOf(place, endpoint);
      const { address, model } = endpoint;
      if (state !== 'lost') return { endpoint: { ...connection, address, key }, model };
      throw new UserError(`The key for ${shownAddress(address)} is no longer at hand. Enter it again in Settings.`);
    };
    return InferenceSettings.parse({
      ...rest,
      ...opened('main', main),
      fallback: fallback && opened('fallback', fallback),
    });
  }

  /** Settings that this version does not accept count as none, like any other setting. */
  #read(): Stored | null {
    const text = this.#workspace.history.settings().get(ENDPOINTS_SETTING);
    try {
      return Stored.parse(JSON.parse(String(text)));
    } catch {
      return null;
    }
  }

  /** The draft with the key that is already stored, which only an unchanged address keeps. */
  #carriedOver(place: EndpointPlace, draft: EndpointDraft): StoredEndpoint {
    const address = addressOf(draft);
    const before = this.#read()?.[place];
    const keeps = draft.key === undefined && before?.address === address;
    return { ...(keeps ? before : { address, hasKey: false, sealed: null }), model: draft.model };
  }

  #unsealedKey(place: EndpointPlace, { address, hasKey }: StoredEndpoint): string | null {
    const held = this.#unsealed[place];
    return hasKey && held?.address === address ? held.key : null;
  }

  #keyOf(place: EndpointPlace, endpoint: StoredEndpoint): { key: string | null; state: KeyState } {
    const { address, hasKey, sealed } = endpoint;
    const own = sealed === null ? this.#unsealedKey(place, endpoint) : openKey(this.#keyring, address, sealed);
    if (own !== null) return { key: own, state: sealed === null ? 'this-run' : 'sealed' };
    const key = this.#environmentKey(address);
    if (key !== null) return { key, state: 'environment' };
    return { key, state: hasKey ? 'lost' : 'none' };
  }

  #environment(): InferenceSettings | UserError | null {
    try {
      return this.#fromEnvironment();
    } catch (error) {
      if (error instanceof UserError) return error;
      throw error;
    }
  }

  /** Only if the environment sets that key for the same server. */
  #environmentKey(address: string): string | null {
    const settings = this.#environment();
    if (!settings || settings instanceof UserError) return null;
    const known = [settings.endpoint, settings.fallback?.endpoint];
    return known.find((each) => each && isSameServer(each.address, address))?.key ?? null;
  }
}
