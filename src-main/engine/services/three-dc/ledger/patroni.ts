import { MIB } from '../../../text/sizes.ts';
import { WAL_BYTES_PER_ROW } from '../../postgres/cluster.ts';
import { report, type ServiceKind, StartFailure } from '../../service.ts';
import { jsonResponse, pathOnly, type Response } from '../../traffic/http.ts';
import { hail, openPort } from '../peers.ts';
import { isActingLeader, lead, stand } from './election.ts';
import { holdsData, hostsRunning, type Patroni, type PatroniState, type Remark, say, serverOf } from './member.ts';
import { clusterOn, leads, papersOf, promote, rewind, timelineOf } from './replica.ts';
import { loadPatroniFile, type PatroniConfig, RAFT_PORT, REST_PORT } from './settings.ts';
import { follow } from './streaming.ts';

/** The first member ever to start leads. The others begin as copies of it. */
function bootstrap(self: Patroni): void {
  const { world } = self;
  const members = hostsRunning(world, 'postgres').map((host) => ({ world, host }));
  const founder = members.find((member) => timelineOf(member) > 0);
  if (founder) rewind(self, founder);
  else promote(self, self.daemon.config.name);
}

const peersOf = (self: Patroni): Patroni[] =>
  hostsRunning(self.world, 'patroni').flatMap((host) =>
    host === self.host ? [] : (hail(patroni, self, { name: host.address, port: RAFT_PORT }) ?? []),
  );

function runCycle(self: Patroni, seconds: number): Remark {
  if (timelineOf(self) === 0) bootstrap(self);
  const peers = peersOf(self);
  if (leads(self)) return lead(self, peers, seconds);
  self.daemon.state.stream = 'waiting';
  if (!serverOf(self)) return 'INFO: waiting for postgres to start';
  const leader = peers.find(isActingLeader);
  return leader ? follow(self, leader, seconds) : stand(self, peers);
}

function roleOf(self: Patroni): 'leader' | 'replica' | 'witness' {
  if (!holdsData(self)) return 'witness';
  return leads(self) ? 'leader' : 'replica';
}

function restAnswer(self: Patroni, method: string, path: string): Response {
  const isRunning = holdsData(self) && serverOf(self) !== undefined;
  const isLeader = roleOf(self) === 'leader';
  const wanted = {
    '/patroni': true,
    '/health': true,
    '/replica': !isLeader,
    '/leader': isLeader,
    '/primary': isLeader,
  };
  const holds = new Map(Object.entries(wanted)).get(path === '/' ? '/primary' : path);
  if (holds === undefined || !['GET', 'HEAD'].includes(method))
    return jsonResponse(501, { error: `${method} ${path} is not simulated; use patronictl` });
  const { scope, name } = self.daemon.config;
  return jsonResponse(path === '/patroni' || (isRunning && holds) ? 200 : 503, {
    state: isRunning ? 'running' : 'stopped',
    role: isLeader ? 'primary' : roleOf(self),
    timeline: timelineOf(self),
    patroni: { scope, name },
  });
}

/** Chooses which copy of the ledger takes writes, and keeps the other streaming from it. */
export const patroni: ServiceKind<PatroniConfig, PatroniState> = {
  program: 'patroni',
  load: loadPatroniFile,
  start(placed, config) {
    for (const port of config.postgresql ? [REST_PORT, RAFT_PORT] : [RAFT_PORT]) openPort(placed, port);
    placed.process.memoryBytes = 48 * MIB;
    return { leaderlessSeconds: 0, unsureSeconds: 0, stream: 'waiting', receivedBytes: 0, rival: null, lastSaid: '' };
  },
  onSignal(self, signal) {
    if (signal !== 'HUP') return false;
    try {
      self.daemon.config = Object.freeze(loadPatroniFile(self, self.daemon.argv));
      report(self, 'INFO: Reloading the local configuration');
    } catch (error) {
      if (!(error instanceof StartFailure)) throw error;
      report(self, `ERROR: Failed to reload the configuration: ${error.message}`, { priority: 'err' });
    }
    return true;
  },
  tick(self, seconds) {
    self.daemon.state.leaderlessSeconds += seconds;
    if (holdsData(self)) say(self, runCycle(self, seconds));
  },
  serve: (self, { request }) => [
    { count: request.count, ms: 1, response: restAnswer(self, request.method, pathOnly(request)) },
  ],
  role: roleOf,
  problem(self) {
    const { rival, stream } = self.daemon.state;
    if (!holdsData(self)) return undefined;
    if (leads(self)) return rival ? `${rival} leads too` : undefined;
    return stream === 'streaming' ? undefined : `replication is ${stream}`;
  },
  gauges(self) {
    if (roleOf(self) !== 'leader') return [];
    const { lastId, promotions } = papersOf(self);
    const sentBytes = clusterOn(self).standby?.sentBytes ?? (promotions.at(-1)?.lastId ?? 0) * WAL_BYTES_PER_ROW;
    const value = Math.max(0, Math.floor(lastId - sentBytes / WAL_BYTES_PER_ROW));
    return [{ name: 'Replication lag', value, unit: 'writes', limit: null }];
  },
};
