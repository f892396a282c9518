import { differsFromDisk } from '../../services/drift.ts';
import { POOL_FILE, poolWatch, WATCH_CONFIG } from '../../services/neighbours/pool-watch.ts';
import { instancesOf } from '../../services/service.ts';
import { SECOND } from '../../text/time.ts';
import { firstHost, hostNamed, type World } from '../../world/world.ts';
import { addToReadme, installDaemon } from '../props/install.ts';
import { SITE } from '../props/paths.ts';
import { rehearsal } from '../props/rehearsal.ts';
import { loadedSites, WEB_HOSTS } from '../props/web-tier.ts';
import { startsAtBoot } from '../signs.ts';
import type { Stage } from '../stage.ts';

/** How long a check may take to act. */
const NOTICE_MS = 30 * SECOND;

const settings = (path: string): string => `# pool-watch reads this file only when it starts.
servers = ${WEB_HOSTS.map((host) => `${host}:8080`).join(' ')}

# It asks each server for this every two seconds. A status below 400 passes.
path = ${path}
timeout_ms = 2000

# So many failures in a row take a server out, and so many passes bring it back.
fall = 3
rise = 2

# drop: leave the pool empty. keep: use every server until one passes again.
when_all_fail = drop
`;

/** Gives nginx's pool of servers to pool-watch. */
export function watchPool(stage: Stage, path: string): void {
  stage.files.write(WATCH_CONFIG, settings(path));
  stage.sh(
    `sed -n '1,/^}/p' ${SITE} > ${POOL_FILE}; sed -i '1,/^$/d' ${SITE}; touch -d '30 days ago' ${SITE} ${WATCH_CONFIG}`,
  );
  installDaemon(stage, 'pool-watch', "Health checks for nginx's pool of servers", '/usr/local/sbin/pool-watch');
  addToReadme(
    stage,
    `On lb-1, the unit pool-watch takes failing servers out of nginx's pool.\nIt reads ${WATCH_CONFIG} and writes ${POOL_FILE}.`,
  );
}

export const editWatch = (script: string): string =>
  `sudo sed -i '${script}' ${WATCH_CONFIG} && sudo systemctl restart pool-watch`;

/** Whether nginx sends this server customers while the others are well. */
export function isInPool(world: World, host: string): boolean {
  const { address } = hostNamed(world, host);
  return loadedSites(world).some(({ locations }) =>
    locations.some(
      ({ action }) =>
        action.kind === 'proxy' && action.peers.some((peer) => peer.address === address && peer.weight > 0),
    ),
  );
}

/** Why the checks cannot be relied on, whatever they ask for. */
export function watchProblem(world: World): string | undefined {
  const host = firstHost(world);
  const [watch] = instancesOf(poolWatch, world, host);
  if (!watch || watch.process.stopped) return 'nothing checks the servers';
  if (differsFromDisk(watch)) return 'pool-watch runs with other settings than those in its file';
  return startsAtBoot(world, host.name, 'pool-watch') ? undefined : 'pool-watch would not start after a reboot';
}

/** The servers that would be in the pool soon after these commands had run, each on its host. */
export function poolAfter(world: World, scripts: Readonly<Record<string, string>>): string[] {
  const stage = rehearsal(world);
  for (const [host, script] of Object.entries(scripts)) stage.on(host).sh(`${script}; true`);
  stage.passInDetail(NOTICE_MS);
  return WEB_HOSTS.filter((host) => isInPool(stage.world, host));
}
