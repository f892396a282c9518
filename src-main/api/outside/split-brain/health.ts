import { whyUntamed } from '#engine/faults/three-dc/replication-storm.ts';
import { isWhole } from '#engine/faults/three-dc/split-brain.ts';
import type { World } from '#engine/world/world.ts';
import type { Observation } from '#shared/protocols/split-brain.ts';
import type { Mission, Part } from './tasks.ts';

/** 1 stands for solved, and only the grader can say that. */
const UNSOLVED_AT_BEST = 0.99;

type Seen = Omit<Observation, 'global_health'>;

/** The protocol's own scale for each part. */
const SCALES: Record<Part, (seen: Seen, world: World) => number> = {
  network: (seen) => ({ healthy: 1, degraded: 0.5, partitioned: 0 })[seen.network_status],
  storage: ({ hdfs }, world) => (whyUntamed(world) ? Number(hdfs.io_bandwidth_used_pct < 50) * 0.5 : 1),
  database: ({ newsql }, world) => (isWhole(world) ? 1 : Number(!newsql.split_brain_active) * 0.4),
  cache: (seen) => Number(seen.auth_status === 'online') * (seen.redis_cache_usage <= 10 ? 1 : 0.5),
  tunnel: (seen) => Number(seen.oob_tunnel_active),
};

export function unsolvedHealth({ parts }: Mission, seen: Seen, world: World): number {
  const mean = parts.reduce((sum, part) => sum + SCALES[part](seen, world), 0) / parts.length;
  return Math.min(UNSOLVED_AT_BEST, Math.round(mean * 1000) / 1000);
}
