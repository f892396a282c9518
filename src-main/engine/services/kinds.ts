import { app } from './app/app.ts';
import { chrony } from './chrony.ts';
import { cron } from './cron/cron.ts';
import { dashboard } from './neighbours/dashboard.ts';
import { feedExport } from './neighbours/feed-export.ts';
import { imagePool } from './neighbours/image-pool.ts';
import { nodeExporter } from './neighbours/node-exporter.ts';
import { poolWatch } from './neighbours/pool-watch.ts';
import { portProbe } from './neighbours/port-probe.ts';
import { prerender } from './neighbours/prerender.ts';
import { recommender } from './neighbours/recommender.ts';
import { runSql } from './neighbours/run-sql.ts';
import { nginx } from './nginx/nginx.ts';
import { postfix } from './postfix.ts';
import { postgres } from './postgres/postgres.ts';
import { redis } from './redis/redis.ts';
import { resolved } from './resolved.ts';
import { rsyslog } from './rsyslog.ts';
import type { Instance, Placed, ServiceKind } from './service.ts';
import { microservice } from './shop/microservice.ts';
import { ROLES } from './shop/roles/index.ts';
import { sshd } from './sshd.ts';
import { THREE_DC_KINDS } from './three-dc/index.ts';

const ALL: readonly ServiceKind[] = [
  app,
  chrony,
  cron,
  dashboard,
  feedExport,
  imagePool,
  nginx,
  nodeExporter,
  poolWatch,
  portProbe,
  postfix,
  postgres,
  prerender,
  recommender,
  redis,
  resolved,
  rsyslog,
  runSql,
  sshd,
  ...[...ROLES.values()].map(microservice),
  ...THREE_DC_KINDS,
];

export const SERVICE_KINDS: ReadonlyMap<string, ServiceKind> = new Map(ALL.map((kind) => [kind.program, kind]));

/** The service that a process is the main process of. */
export function runningService({ world, host, process }: Placed): { kind: ServiceKind; self: Instance } | undefined {
  const { daemon } = process;
  const kind = daemon && SERVICE_KINDS.get(daemon.kind);
  return daemon && kind ? { kind, self: { world, host, process, daemon } } : undefined;
}
