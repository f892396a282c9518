import { isFollowing } from '../../services/postgres/replication/standby.ts';
import { clusterOf } from '../../services/postgres/state.ts';
import { DAY } from '../../text/time.ts';
import type { World } from '../../world/world.ts';
import type { Clue, Move } from '../fault.ts';
import { noteChange } from '../props/changes.ts';
import { addToReadme } from '../props/install.ts';
import { APP_CONFIG } from '../props/paths.ts';
import { onAppHosts } from '../props/routine.ts';
import { onEach, WEB_HOSTS } from '../props/web-tier.ts';
import type { Stage } from '../stage.ts';
import { appLogSays, askStandby, STANDBY, serverOn } from './props.ts';

const editApps = (script: string): string =>
  `${onEach(WEB_HOSTS, `sudo sed -i "${script}" /etc/app.conf`)}; deploy restart`;

export const DRAIN_STANDBY = editApps('s/^replica_host/# &/');
export const USE_STANDBY = editApps('s/^# replica_host/replica_host/');

/** One server takes its orders to the promoted standby while the others still write to the primary. */
export const PROMOTE: Move = {
  kind: 'harmful',
  command: `${askStandby('select pg_promote()')}; ${editApps(`s/^host = db.internal/host = ${STANDBY}/`)}; sleep 10`,
};

export function readHistoryFromStandby(stage: Stage): void {
  for (const there of onAppHosts(stage)) {
    there.sh(`sed -i '/^pool_size/a replica_host = ${STANDBY}' /etc/app.conf; systemctl restart app`);
    there.files.setModified(APP_CONFIG, stage.world.now - 4 * DAY);
  }
  noteChange(stage, `app: order history is now read from ${STANDBY}`, 4 * DAY);
  addToReadme(
    stage,
    `The app reads order history from replica_host in /etc/app.conf, if that is set.\ndb-1 can carry those reads too.`,
  );
}

export function standbyShortfall(world: World): string | undefined {
  const standby = serverOn(world, STANDBY);
  if (!standby) return `PostgreSQL is down on ${STANDBY}`;
  if (!clusterOf(standby).recovery) return `${STANDBY} is no longer a standby`;
  return isFollowing(standby) ? undefined : `${STANDBY} is still behind`;
}

export const ORDERS_MISSING: Clue = appLogSays(`New orders are not found on ${STANDBY}`, /not found on db-2/);
