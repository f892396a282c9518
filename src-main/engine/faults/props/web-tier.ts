import { quoteWord } from '#shared/shell-words.ts';
import type { Server } from '../../services/nginx/model.ts';
import { nginx } from '../../services/nginx/nginx.ts';
import { instancesOf } from '../../services/service.ts';
import { firstHost, type World } from '../../world/world.ts';
import type { Stage } from '../stage.ts';
import { logChange } from './log-change.ts';

export const SITE = '/etc/nginx/sites-enabled/default';
export const ERROR_LOG = '/var/log/nginx/error.log';
export const RELOAD = 'sudo nginx -t && sudo systemctl reload nginx';
export const WEB_HOSTS = ['web-1', 'web-2', 'web-3'] as const;

export const COLLEAGUES = ['amara', 'jonas', 'mei', 'tomasz', 'ines'];

export const appOn = (host: string): string => host.replace('web', 'app');

export const on = (host: string, command: string): string => `ssh ${host} ${quoteWord(command)}`;

export const onEach = (hosts: readonly string[], command: string): string =>
  `for h in ${hosts.join(' ')}; do echo "== $h"; ${on('$h', command)}; done`;

export const editSite = (script: string): string => `sudo sed -i ${quoteWord(script)} ${SITE} && ${RELOAD}`;

export const restartApps = onEach(WEB_HOSTS, 'sudo systemctl restart app');

/** The sites that nginx has loaded. */
export const loadedSites = (world: World): Server[] =>
  instancesOf(nginx, world, firstHost(world)).flatMap(({ daemon }) => daemon.config.servers);

/** Adds a line in a colleague's name to the host's change log. */
export function noteChange(stage: Stage, text: string, agoMs = 0): void {
  logChange(stage, stage.world.now - agoMs, `${stage.dice.pick(COLLEAGUES)}: ${text}`);
}

/** A colleague's change: the line in the list of changes, the trace of sudo, and the damage. */
export function makeChange(stage: Stage, note: string, sudo: string, script: string): void {
  if (!stage.waitsFor) {
    noteChange(stage, note);
    stage.traceSudo('deploy', sudo);
  }
  stage.strike(script);
}
