import type { Proc } from '../../../kernel/proc.ts';
import { app } from '../../../services/app/app.ts';
import { nginx } from '../../../services/nginx/nginx.ts';
import { postgres } from '../../../services/postgres/postgres.ts';
import { instanceOf, instancesOf } from '../../../services/service.ts';
import { sshd } from '../../../services/sshd.ts';
import { hash } from '../../../world/chance.ts';
import { ANY_ADDRESS, BASTION } from '../../../world/network/addresses.ts';
import { portRangeOf, seriesOn } from '../../../world/network/churn.ts';
import { connect } from '../../../world/network/connect.ts';
import { resolveName } from '../../../world/network/names.ts';
import { type Endpoint, ephemeralPort } from '../../../world/network/sockets.ts';
import { childrenOf, type Process } from '../../../world/processes.ts';
import { socketNumber } from '../../../world/procfs/descriptors.ts';
import type { Host, World } from '../../../world/world.ts';

const SOCKET_WORK = 40;

/** For a Unix socket, the address is its path and the port its inode. */
export interface Socket {
  family: 'tcp' | 'unix';
  state: 'listening' | 'syn-sent' | 'established' | 'time-wait';
  local: Endpoint;
  peer: Endpoint;
  backlog: number;
  /** Unlike `holders`, these are open to every user. */
  uid: number;
  inode: number;
  /** The one that opened it comes last. */
  holders: { process: Process; fd: number }[];
}

type Unnumbered = Omit<Socket, 'holders' | 'uid' | 'inode'> & { processes: Process[] };

/** Both ends of a connection. An end outside the fleet has no process. */
type Link = [End, End];
type End = Endpoint & { host?: Host; process?: Process };

function databaseLinks(world: World, host: Host): Link[] {
  return instancesOf(postgres, world, host).flatMap(({ daemon }) =>
    daemon.state.sessions
      .filter(({ client }) => client.address !== '')
      .map(({ pid, client }): Link => {
        const from = world.hosts.get(client.host);
        const address = from === host ? client.address : host.address;
        return [
          { address, port: daemon.config.port, host, process: host.processes.get(pid) },
          { address: client.address, port: client.port, host: from, process: from?.processes.get(client.pid) },
        ];
      }),
  );
}

function cacheLinks(world: World, host: Host): Link[] {
  return instancesOf(app, world, host).flatMap(({ process, daemon }): Link[] => {
    const port = daemon.config['cache.port'];
    const far = connect(world, host, daemon.config['cache.host'], port, 0);
    if (typeof far === 'string' || daemon.state.listensAt !== null) return [];
    const near = {
      address: far.source,
      port: ephemeralPort(world.seed, `${process.pid} ${far.process.pid}`),
      host,
      process,
    };
    return [[{ ...far, port }, near]];
  });
}

/** As many connections from the load balancer as nginx had requests in hand during the last tick. */
function customerLinks(world: World, host: Host): Link[] {
  const { port, through } = world.fleet.traffic;
  return instancesOf(nginx, world, host).flatMap(({ daemon: { state, config } }) =>
    Array.from(
      { length: Math.min(Math.ceil(state.active), config.workers * config.connections, 4096) },
      (_, index): Link => [
        {
          address: host.address,
          port,
          host,
          process: host.processes.get(state.workers[index % state.workers.length] ?? 0),
        },
        { address: through, port: ephemeralPort(world.seed, `customers ${world.tickedAt}`, index) },
      ],
    ),
  );
}

function loginLinks(world: World, host: Host): Link[] {
  const [server] = instancesOf(sshd, world, host);
  const port = host.listeners.find(({ pid }) => pid === server?.process.pid)?.port ?? 22;
  const terminals = new Set([...host.processes.values()].flatMap(({ tty }) => (tty?.startsWith('pts/') ? tty : [])));
  // A login outlives the server that accepted it.
  const process = server?.process ?? host.processes.get(1);
  return [...terminals].map((tty) => [
    { address: host.address, port, host, process },
    { address: BASTION, port: ephemeralPort(world.seed, tty) },
  ]);
}

function establishedOn(world: World, host: Host): Unnumbered[] {
  const links = [...world.hosts.values()].flatMap((each) =>
    [databaseLinks, cacheLinks, customerLinks, loginLinks].flatMap((linksOf) => linksOf(world, each)),
  );
  const isGone = (end: End): boolean => end.host !== undefined && !end.process;
  return links
    .filter((link) => !link.some(isGone))
    .flatMap(([one, other]): Link[] => [
      [one, other],
      [other, one],
    ])
    .filter(([local]) => local.host === host)
    .map(([local, peer]) => ({
      family: 'tcp',
      state: 'established',
      local,
      peer,
      backlog: 0,
      processes: local.process ? [local.process] : [],
    }));
}

/** An app keeps trying a store that does not answer, so there is always an attempt to see. */
function unansweredOn(world: World, host: Host): Unnumbered[] {
  return instancesOf(app, world, host).flatMap(({ process, daemon: { config } }) =>
    (['database', 'cache'] as const).flatMap((store): Unnumbered[] => {
      const port = config[`${store}.port`];
      const far = resolveName(world, host, config[`${store}.host`]);
      if (typeof far === 'string') return [];
      const result = connect(world, host, far.address, port, 0);
      if (result !== 'timeout' && result !== 'unreachable') return [];
      const local = { address: host.address, port: ephemeralPort(world.seed, `${store} ${world.tickedAt}`) };
      const peer = { address: far.address, port };
      return [{ family: 'tcp', state: 'syn-sent', local, peer, backlog: 0, processes: [process] }];
    }),
  );
}

function listeningOn(host: Host): Unnumbered[] {
  return host.listeners.map((local) => {
    const owner = host.processes.get(local.pid);
    const workers = owner?.daemon?.kind === nginx.program ? childrenOf(host, local.pid).reverse() : [];
    const processes = owner ? [...workers, owner] : [];
    return {
      family: 'tcp',
      state: 'listening',
      local,
      peer: { address: ANY_ADDRESS, port: 0 },
      backlog: local.backlog,
      processes,
    };
  });
}

/** Connections that this host opened and has closed. No process holds them. */
function waitingOn(host: Host): Unnumbered[] {
  const { first, count } = portRangeOf(host);
  return seriesOn(host).flatMap(({ source, destination, port, waiting }) =>
    Array.from({ length: Math.floor(waiting) }, (_, index) => ({
      family: 'tcp',
      state: 'time-wait',
      local: { address: source, port: first + Math.floor((index * count) / waiting) },
      peer: { address: destination, port },
      backlog: 0,
      processes: [],
    })),
  );
}

const UNIX_PATHS: ReadonlyMap<string, string> = new Map([
  ['systemd', '/run/systemd/private'],
  ['systemd-journal', '/run/systemd/journal/stdout'],
  ['dbus-daemon', '/run/dbus/system_bus_socket'],
]);

function unixOn(world: World, host: Host): Unnumbered[] {
  return [...host.processes.values()].flatMap((process) => {
    const database = instanceOf(postgres, { world, host, process });
    const address = database
      ? `/var/run/postgresql/.s.PGSQL.${database.daemon.config.port}`
      : UNIX_PATHS.get(process.name);
    if (!address) return [];
    const local = { address, port: 10_000 + (hash(process.pid, address) % 20_000) };
    return {
      family: 'unix',
      state: 'listening',
      local,
      peer: { address: '*', port: 0 },
      backlog: 4096,
      processes: [process],
    };
  });
}

/** Every socket of the caller's host. Only root learns who holds another user's. */
export function socketsSeenBy(proc: Proc): Socket[] {
  const { world, host } = proc;
  proc.consulted('sockets');
  const lastFds = new Map<Process, number>();
  const nextFd = (process: Process): number => {
    const fd = (lastFds.get(process) ?? Math.max(2, ...process.files.map((file) => file.fd))) + 1;
    lastFds.set(process, fd);
    return fd;
  };
  const unanswered = unansweredOn(world, host);
  // A client has dropped its connections to a store that no longer answers, though the store may not know yet.
  const established = establishedOn(world, host).filter(
    ({ peer, processes }) =>
      !unanswered.some((each) => each.peer.port === peer.port && each.processes[0] === processes[0]),
  );
  const sockets = [...listeningOn(host), ...unixOn(world, host), ...established, ...unanswered, ...waitingOn(host)];
  proc.spend(sockets.length * SOCKET_WORK);
  return sockets.map(({ processes, ...socket }) => ({
    ...socket,
    uid: processes.at(-1)?.uid ?? 0,
    inode: socketNumber(processes.at(-1)?.pid ?? 0, socket.local.port + socket.peer.port),
    holders: processes
      .filter(({ uid }) => proc.isRoot || uid === proc.process.uid)
      .map((process) => ({ process, fd: nextFd(process) })),
  }));
}
