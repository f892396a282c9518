import { UserError } from '#engine/errors.ts';
import { ENDPOINT_PRESETS } from '#shared/inference.ts';

const OPERATION = /\/(?:chat\/completions|responses|models)$/;
/** Ollama's manual shows these, which speak another protocol. */
const OLLAMA_OWN = /\/api\/(?:chat|generate|tags)$/;
/** A harness that appends a path to an address with a query leaves the path inside the query. */
const PATH_IN_QUERY = /((?:\/v1)?\/chat\/completions|\/v1)\/?(?:[?&]|$)/;

/** The address under which `/chat/completions` lies, from a preset's name or whatever was pasted. */
export function repairAddress(given: string): string {
  const text = given.trim();
  const preset = Object.entries(ENDPOINT_PRESETS).find(([name]) => name === text.toLowerCase());
  if (preset) return preset[1].address;
  const url = URL.parse(text.includes('://') ? text : `http://${text}`);
  // The text is not quoted, since it may be a key that was pasted into the wrong place.
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    const presets = Object.keys(ENDPOINT_PRESETS).join(', ');
    throw new UserError(`An endpoint is an address such as http://host:8080/v1, or one of: ${presets}.`);
  }
  if (url.username || url.password) throw new UserError("An endpoint's address must not hold a password. Set a key.");
  const [, stray = ''] = PATH_IN_QUERY.exec(url.search) ?? [];
  const query = url.search.replace(PATH_IN_QUERY, '&').replace(/[?&]$/, '');
  const path = url.pathname.replace(/\/+$/, '').replace(OLLAMA_OWN, '/v1');
  const whole = path + (path.endsWith('/v1') ? stray.replace(/^\/v1/, '') : stray);
  // An operation right at the root stays, or the next repair would add /v1.
  return `${url.origin}${whole.replace(OPERATION, '') || whole || '/v1'}${query}`;
}

export function urlOf(address: string, operation: string): URL {
  const url = new URL(address);
  url.pathname = `${url.pathname.replace(OPERATION, '')}/${operation}`;
  return url;
}

/** For messages and traces. A query may hold a key. */
export const shownAddress = (address: string): string => address.replace(/\?.*/, '');

export const isSameServer = (one: string, other: string): boolean => new URL(one).origin === new URL(other).origin;
