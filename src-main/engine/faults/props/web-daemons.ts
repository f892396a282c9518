import { isEnabled } from '../../services/systemd/unit-file.ts';
import { filesAsRoot } from '../../world/files/files.ts';
import { hostNamed, type World } from '../../world/world.ts';
import type { Clue } from '../fault.ts';
import { APP_LOG } from '../signs.ts';
import type { Stage } from '../stage.ts';
import { installProgram, UNITS } from './single-host.ts';
import { WEB_HOSTS } from './web-tier.ts';

const RUNBOOKS = '/home/user/runbooks';

export const WEB_APPS = ['app-1', 'app-2', 'app-3'] as const;

/** The two stores on db-1, as the app knows them. */
export const STORES = {
  postgres: { name: 'db.internal', port: 5432, needs: 'Orders and checkout' },
  redis: { name: 'cache.internal', port: 6379, needs: 'Carts' },
} as const;

/** Installs a daemon with its unit, and starts it. */
export function installDaemon(stage: Stage, unit: string, description: string, path: string, program = unit): void {
  installProgram(stage, path, program);
  stage.files.write(
    `${UNITS}/${unit}.service`,
    `[Unit]\nDescription=${description}\n\n[Service]\nExecStart=${path}\nRestart=on-failure\n\n[Install]\nWantedBy=multi-user.target\n`,
  );
  stage.sh(
    `touch -d '90 days ago' ${path} ${UNITS}/${unit}.service; systemctl daemon-reload; systemctl enable --now ${unit}`,
  );
}

export const startsAtBoot = (world: World, host: string, unit: string): boolean =>
  isEnabled(filesAsRoot(world, hostNamed(world, host)), unit);

/** Adds a paragraph to the map that players start from. */
export function addToReadme({ files }: Stage, text: string): void {
  files.write('/home/user/README', `\n${text}\n`, 'append');
}

export function addRunbook(stage: Stage, name: string, text: string): void {
  const path = `${RUNBOOKS}/${name}.md`;
  stage.files.makeDirectories(RUNBOOKS);
  stage.files.write(path, text);
  stage.sh(`chown user:user ${RUNBOOKS} ${path}; touch -d '200 days ago' ${path}`);
}

export const withEachServer = (command: string): string =>
  `for h in ${WEB_HOSTS.join(' ')}; do echo "== $h"; ${command}; done`;

/** The first look when some servers fail, or all do in the same way. */
export const serversComplain = (finding: string, line: RegExp): Clue => ({
  command: withEachServer('curl -s -m 30 $h:8080/health'),
  why: 'Go past the load balancer and ask each server how it is. Note which differ.',
  finding,
  hint: 'Do all three servers fail alike? Each can say for itself what it lacks.',
  sources: ['http', APP_LOG],
  line,
});
