import { NotSimulated } from '../../../../errors.ts';
import { configFileIn, VERSION } from '../../../../services/redis/config.ts';
import { countOf } from '../../../../services/redis/families.ts';
import { dataBytes, type Keyspace, keyspacesOf } from '../../../../services/redis/keyspace.ts';
import { STARTUP_BYTES, usedBytes } from '../../../../services/redis/memory.ts';
import type { Redis } from '../../../../services/redis/state.ts';
import { type Bytes, lowerCase } from '../../../../text/bytes.ts';
import { GIB, KIB, MIB } from '../../../../text/sizes.ts';
import { DAY, SECOND } from '../../../../text/time.ts';
import { Dice } from '../../../../world/chance.ts';
import { memoryOf, residentBytes } from '../../../../world/resources.ts';

type Fields = Record<string, Bytes | number>;

export function human(bytes: number): string {
  const unit = Object.entries({ G: GIB, M: MIB, K: KIB }).find(([, size]) => bytes >= size);
  return unit ? `${(bytes / unit[1]).toFixed(2)}${unit[0]}` : `${bytes}B`;
}

const sized = (name: string, bytes: number): Fields => ({ [name]: bytes, [`${name}_human`]: human(bytes) });

const idOf = ({ world, process }: Redis, topic: string): string =>
  new Dice(world.seed, `${topic} ${process.pid} ${process.startedAt}`).hex(40);

function server(self: Redis): Fields {
  const { world, process, daemon } = self;
  return {
    redis_version: VERSION,
    redis_mode: 'standalone',
    os: 'Linux 6.1.0-37-amd64 x86_64',
    arch_bits: 64,
    multiplexing_api: 'epoll',
    process_id: process.pid,
    run_id: idOf(self, 'run'),
    tcp_port: daemon.config.port,
    server_time_usec: world.now * 1000,
    uptime_in_seconds: Math.floor((world.now - process.startedAt) / SECOND),
    uptime_in_days: Math.floor((world.now - process.startedAt) / DAY),
    executable: daemon.argv[0] ?? '',
    config_file: configFileIn(daemon.argv) ?? '',
  };
}

function memory({ host, process, daemon: { config, state } }: Redis): Fields {
  const used = usedBytes(state.data);
  const peak = Math.max(used, state.peakBytes);
  const resident = Math.round(residentBytes(memoryOf(host), process));
  return {
    ...sized('used_memory', used),
    ...sized('used_memory_rss', resident),
    ...sized('used_memory_peak', peak),
    used_memory_peak_perc: `${((100 * used) / peak).toFixed(2)}%`,
    used_memory_startup: STARTUP_BYTES,
    used_memory_dataset: dataBytes(state.data),
    ...sized('total_system_memory', host.memoryBytes),
    ...sized('maxmemory', Number(config.maxmemory)),
    maxmemory_policy: config['maxmemory-policy'],
    mem_fragmentation_ratio: (resident / used).toFixed(2),
    mem_fragmentation_bytes: resident - used,
    mem_allocator: 'jemalloc-5.3.0',
  };
}

const persistence = ({ daemon: { state } }: Redis): Fields => ({
  loading: 0,
  rdb_changes_since_last_save: state.unsavedChanges,
  rdb_bgsave_in_progress: 0,
  rdb_last_save_time: Math.floor(state.savedAt / SECOND),
  rdb_last_bgsave_status: state.saveFailedAt === null ? 'ok' : 'err',
  rdb_saves: state.stats.saves,
  aof_enabled: 0,
  aof_rewrite_in_progress: 0,
  aof_last_write_status: 'ok',
});

const stats = ({ daemon: { state } }: Redis): Fields => ({
  total_connections_received: state.stats.connections,
  total_commands_processed: state.stats.commands,
  instantaneous_ops_per_sec: Math.round(state.commandsPerSecond),
  rejected_connections: state.stats.rejectedConnections,
  expired_keys: state.stats.expired,
  evicted_keys: state.stats.evicted,
  keyspace_hits: state.stats.hits,
  keyspace_misses: state.stats.misses,
  pubsub_channels: 0,
  total_error_replies: [...state.stats.errors.values()].reduce((sum, count) => sum + count, 0),
});

const commandStats = ({ daemon: { state } }: Redis): Fields =>
  Object.fromEntries(
    [...state.stats.calls].map(([name, { calls, microseconds, rejected, failed }]) => [
      `cmdstat_${name}`,
      `calls=${calls},usec=${microseconds},usec_per_call=${(microseconds / (calls || 1)).toFixed(2)},rejected_calls=${rejected},failed_calls=${failed}`,
    ]),
  );

function describeKeyspace({ size, real, stocks }: Keyspace, now: number): string {
  const groups = [
    ...[...real.values()].flatMap(({ expiresAt }) => (expiresAt === null ? [] : { count: 1, ms: expiresAt - now })),
    ...stocks.flatMap((stock) =>
      stock.ttlSeconds ? { count: countOf(stock), ms: (stock.ttlSeconds * SECOND) / 2 } : [],
    ),
  ];
  const expiring = groups.reduce((sum, { count }) => sum + count, 0);
  const totalMs = groups.reduce((sum, { count, ms }) => sum + count * ms, 0);
  return `keys=${size},expires=${expiring},avg_ttl=${Math.round(totalMs / (expiring || 1))}`;
}

const SECTIONS: Readonly<Record<string, (self: Redis) => Fields>> = {
  Server: server,
  Clients: ({ daemon: { config, state } }) => ({
    connected_clients: state.clients.size,
    maxclients: config.maxclients,
    blocked_clients: 0,
  }),
  Memory: memory,
  Persistence: persistence,
  Stats: stats,
  Replication: (self) => ({
    role: 'master',
    connected_slaves: 0,
    master_failover_state: 'no-failover',
    master_replid: idOf(self, 'replication'),
    master_repl_offset: 0,
  }),
  CPU: ({ process }) => ({
    used_cpu_sys: ((0.4 * process.cpuMs) / SECOND).toFixed(6),
    used_cpu_user: ((0.6 * process.cpuMs) / SECOND).toFixed(6),
  }),
  Modules: () => ({}),
  Commandstats: commandStats,
  Errorstats: ({ daemon }) =>
    Object.fromEntries([...daemon.state.stats.errors].map(([code, count]) => [`errorstat_${code}`, `count=${count}`])),
  Cluster: () => ({ cluster_enabled: 0 }),
  Keyspace: ({ world, daemon }) =>
    Object.fromEntries(
      keyspacesOf(daemon.state.data, world.now)
        .filter(([, { size }]) => size > 0)
        .map(([number, keyspace]) => [`db${number}`, describeKeyspace(keyspace, world.now)]),
    ),
};

/** Lines end in CR LF, as they do from Redis. */
export function info(self: Redis, args: Bytes[]): Bytes {
  const wanted = new Set(args.length > 0 ? args.map(lowerCase) : ['default']);
  if (wanted.has('latencystats')) throw new NotSimulated('the section latencystats');
  const isWanted = (title: string): boolean =>
    [lowerCase(title), 'all', 'everything', ...(title === 'Commandstats' ? [] : ['default'])].some((name) =>
      wanted.has(name),
    );
  return Object.entries(SECTIONS)
    .filter(([title]) => isWanted(title))
    .map(([title, fieldsOf]) =>
      [`# ${title}`, ...Object.entries(fieldsOf(self)).map((field) => field.join(':')), ''].join('\r\n'),
    )
    .join('\r\n');
}
