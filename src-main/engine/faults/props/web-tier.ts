import { quoteWord } from '#shared/shell-words.ts';
import type { Server } from '../../services/nginx/model.ts';
import { nginx } from '../../services/nginx/nginx.ts';
import { instancesOf } from '../../services/service.ts';
import { firstHost, type World } from '../../world/world.ts';
import type { Stage } from '../stage.ts';
import { SITE } from './paths.ts';
import { on } from './shell-text.ts';

export const RELOAD = 'sudo nginx -t && sudo systemctl reload nginx';
export const WEB_HOSTS = ['web-1', 'web-2', 'web-3'] as const;
export const WEB_APPS = ['app-1', 'app-2', 'app-3'] as const;

/** The two stores on db-1, as the app knows them. */
export const STORES = {
  postgres: { name: 'db.internal', port: 5432, needs: 'Orders and checkout' },
  redis: { name: 'cache.internal', port: 6379, needs: 'Carts' },
} as const;

export const COLLEAGUES = ['amara', 'jonas', 'mei', 'tomasz', 'ines'];

export const appOn = (host: string): string => host.replace('web', 'app');

export const onEach = (hosts: readonly string[], command: string): string =>
  `for h in ${hosts.join(' ')}; do echo "== $h"; ${on('$h', command)}; done`;

export const editSite = (script: string): string => `sudo sed -i ${quoteWord(script)} ${SITE} && ${RELOAD}`;

export const restartApps = onEach(WEB_HOSTS, 'sudo systemctl restart app');

/** The sites that nginx has loaded. */
export const loadedSites = (world: World): Server[] =>
  instancesOf(nginx, world, firstHost(world)).flatMap(({ daemon }) => daemon.config.servers);

export const webStages = (stage: Stage, hosts: readonly string[] = WEB_HOSTS): Stage[] =>
  hosts.map((host) => stage.on(host));

export const draining = (host: string): string => editSite(`s/server ${host}:8080;/server ${host}:8080 down;/`);

export const withEachServer = (command: string): string =>
  `for h in ${WEB_HOSTS.join(' ')}; do echo "== $h"; ${command}; done`;
