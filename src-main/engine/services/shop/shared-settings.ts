import type { Bytes } from '../../text/bytes.ts';
import { StartFailure } from '../service.ts';
import { jsonIn } from '../traffic/http.ts';
import type { Flow } from './flow.ts';
import { unavailable } from './role.ts';
import { parseSettings, type Setting, type ValuesOf, whole } from './settings.ts';

const CURRENCY: Setting<Bytes> = {
  expected: 'a code of three capital letters',
  read: (text) => (/^[A-Z]{3}$/.test(text) ? text : undefined),
};

/** The clients know this schema. The config service does not, and hands out whatever was published. */
const SCHEMA = { currency: CURRENCY, search_page_size: whole(1, 100), scrapes_per_round: whole(1, 16) };

export type SharedSettings = ValuesOf<typeof SCHEMA>;

/** A client's last answer from config, with the settings in it or the reason for rejecting them. */
export interface Fetched {
  body: Bytes;
  verdict: SharedSettings | Bytes;
}

function validate({ version, text }: Record<string, unknown>): Fetched['verdict'] {
  try {
    return parseSettings(String(version), String(text), SCHEMA);
  } catch (error) {
    if (error instanceof StartFailure) return error.message;
    throw error;
  }
}

/** Asks config for the shared settings. If they are not valid, it tells config so and fails the flow. */
export function fetchShared(state: { shared: Fetched | null }, flow: Flow): SharedSettings | undefined {
  const response = flow.call('config', 'GET /config');
  if (!response) return undefined;
  if (state.shared?.body !== response.body) state.shared = { body: response.body, verdict: validate(jsonIn(response)) };
  const { verdict } = state.shared;
  if (typeof verdict !== 'string') return verdict;
  flow.call('config', 'POST /rejections', Math.min(1, flow.alive));
  flow.fail(unavailable(`rejected the settings from config: ${verdict}`));
  return undefined;
}
