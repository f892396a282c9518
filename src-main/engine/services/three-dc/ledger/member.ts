import type { Bytes } from '../../../text/bytes.ts';
import { type Host, hostNamed, type World } from '../../../world/world.ts';
import { postgres } from '../../postgres/postgres.ts';
import type { Postgres } from '../../postgres/state.ts';
import { type Instance, instanceOf, report } from '../../service.ts';
import type { PatroniConfig } from './settings.ts';

export interface PatroniState {
  /** Since a leader was last heard, and, for a leader, since it could last renew its lock. */
  leaderlessSeconds: number;
  unsureSeconds: number;
  /** A replica's link to the leader. A `diverged` one has rows that the leader lacks, so it cannot follow. */
  stream: 'streaming' | 'waiting' | 'diverged';
  /** Of the log that it has yet to replay. */
  receivedBytes: number;
  /** Another member that takes itself for the leader too. */
  rival: string | null;
  lastSaid: Bytes;
}

export type Patroni = Instance<PatroniConfig, PatroniState>;

export const holdsData = ({ daemon }: Patroni): boolean => daemon.config.postgresql !== undefined;

export const hostsRunning = (world: World, unit: string): Host[] =>
  [...world.fleet.services.values()].filter((spec) => spec.unit === unit).map(({ host }) => hostNamed(world, host));

/** The member's own server, if it takes connections. */
export function serverOf({ world, host }: Patroni): Postgres | undefined {
  const process = host.processes.get(host.units.get('postgres')?.mainPid ?? 0);
  const server = process && instanceOf(postgres, { world, host, process });
  return server && !server.process.stopped && server.daemon.state.readyAt === null ? server : undefined;
}

/** What a member makes of things, as a line of its log. */
export type Remark = `${'INFO' | 'WARNING'}: ${string}`;

/** A remark is logged only when it changes. */
export function say(self: Patroni, remark: Remark): Remark {
  const { state } = self.daemon;
  if (state.lastSaid !== remark) report(self, remark, { priority: remark.startsWith('INFO') ? 'info' : 'warning' });
  state.lastSaid = remark;
  return remark;
}
