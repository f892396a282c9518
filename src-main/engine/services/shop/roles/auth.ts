import { jsonResponse } from '../../traffic/http.ts';
import { defineRole } from '../role.ts';

/** Checks each request's token. Nearly everything calls it, and it has few workers. */
export const auth = defineRole({
  name: 'auth',
  calls: [],
  settings: {},
  start: () => ({ keyVersion: 1 }),
  routes: {
    'GET /verify': { cpuMs: 30, handle: ({ state }) => ({ valid: true, key_version: state.keyVersion }) },
    // Hashing a password is slow on purpose.
    'POST /login': { cpuMs: 250, handle: ({ state }) => ({ token: 'issued', key_version: state.keyVersion }) },
  },
  controls: {
    '/auth/rotate': ({ state }) => jsonResponse(200, { key_version: ++state.keyVersion }),
  },
});
