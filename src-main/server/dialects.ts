// Where each protocol answers. The older ones have a prefix, and `--dialect` gives one of them the root as well.
import type { Dialect } from '#shared/local-server.ts';
import type { OutsideEpisodes } from '../api/outside/episodes.ts';
import type { App } from './app.ts';
import { chaosLabApi } from './chaoslab/routes.ts';
import { addOpenEnv } from './openenv/routes.ts';
import { splitBrainApi } from './split-brain/routes.ts';

/** Made once for a server, so that its prefix and the root reach the same episodes. */
export interface OlderApi {
  /** Called for the prefix, and again for the root if it is the dialect. `/` is the interface's. */
  addRoutes(app: App): void;
  /** Those of its routes that clash with no other protocol's, and so answer at the root under any dialect. */
  addUnambiguousRoutes?(app: App): void;
}

const OLDER_APIS: Record<Dialect, (outside: OutsideEpisodes) => OlderApi> = {
  chaoslab: chaosLabApi,
  'split-brain': splitBrainApi,
};

export async function addProtocols(app: App, outside: OutsideEpisodes, dialect?: Dialect): Promise<void> {
  const mount = (prefix: string, add: (scope: App) => void): PromiseLike<unknown> =>
    app.register(async (scope) => add(scope), { prefix });
  await mount(dialect ? '/openenv' : '', (scope) => addOpenEnv(scope, outside));
  for (const [name, make] of Object.entries(OLDER_APIS)) {
    const api = make(outside);
    await mount(`/${name}`, (scope) => {
      api.addRoutes(scope);
      // A client that is given the prefix as its base address may ask for the page there.
      scope.get('/', { config: { isPublic: true }, schema: { hide: true } }, (_, reply) => reply.redirect('/'));
    });
    await mount('', (scope) => (name === dialect ? api.addRoutes(scope) : api.addUnambiguousRoutes?.(scope)));
  }
}
