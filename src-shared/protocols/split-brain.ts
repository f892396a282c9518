// The shapes of Split-Brain Collapse's API.
import { z } from 'zod';
import { Seed } from '../drill.ts';
import { MESSAGE_CHARS } from '../limits.ts';
import { TEAM_SEATS } from '../team.ts';

/** In this protocol an "agent" is a kind of environment, and there is one. */
export const AGENT_ID = 'split_brain';

const Actor = z.enum(TEAM_SEATS);
export type Actor = z.infer<typeof Actor>;

const ActionType = z.enum([
  'delegate',
  'noop',
  'run_diagnostic',
  'assess_situation',
  'update_route',
  'verify_routing',
  'throttle_bandwidth',
  'stop_replication',
  'tune_hdfs',
  'force_stepdown',
  'reconcile_ledger',
  'clear_cache',
]);
export type ActionType = z.infer<typeof ActionType>;

/** Models often put a number in quotes. */
const numeric = (schema: z.ZodNumber): z.ZodType<number | null | undefined> =>
  z.preprocess((given) => (typeof given === 'string' && given.trim() ? Number(given) : given), schema.nullish());

export const Action = z.object({
  action_type: ActionType,
  target_id: z.string().max(200).nullable().default(null),
  parameters: z
    .looseObject({
      limit_pct: numeric(z.number().min(1).max(100)),
      replication_factor: numeric(z.int().min(1).max(512)),
    })
    .nullable()
    .default(null),
  target_agent: Actor.nullable().default(null),
  instruction_payload: z.string().max(MESSAGE_CHARS).nullable().default(null),
});
export type Action = z.infer<typeof Action>;

export const AgentChoice = z.object({ agent_id: z.string().max(200).nullish() });
export const Reset = AgentChoice.extend({ task: z.string().max(200).nullish(), seed: Seed.nullish() });
export type Reset = z.infer<typeof Reset>;

export interface Task {
  id: string;
  name: string;
  difficulty: number;
  max_steps: number;
  label: string;
  color: string;
  label_color?: string;
}

interface Bandwidth {
  bandwidth_used: number;
  bandwidth_capacity: number;
}

export interface Node extends Bandwidth {
  node_id: string;
  datacenter: string;
  node_type: string;
  status: 'online' | 'offline' | 'degraded' | 'partitioned';
  cpu_usage: number;
}

export interface Edge extends Bandwidth {
  edge_id: string;
  source: string;
  target: string;
  status: 'healthy' | 'severed' | 'congested' | 'bypass';
  latency_ms: number;
}

export interface Hdfs {
  total_blocks: number;
  io_bandwidth_used_pct: number;
  replication_storm_active: boolean;
  replication_factor: number;
  target_replication_factor: number;
  under_replicated_blocks: number;
}

export interface LedgerRow {
  key: string;
  dc1_value: string;
  dc2_value: string;
  conflict: boolean;
  timestamp_dc1: number;
  timestamp_dc2: number;
}

export type LedgerRole = 'leader' | 'follower' | 'isolated';

export interface NewSql {
  dc1_role: LedgerRole;
  dc2_role: LedgerRole;
  split_brain_active: boolean;
  conflicting_entries: number;
  total_entries: number;
  ledger_sample: LedgerRow[];
}

export interface Observation {
  global_health: number;
  current_actor: Actor;
  step: number;
  max_steps: number;
  network_status: 'partitioned' | 'degraded' | 'healthy';
  dc1_dc2_connected: boolean;
  routing_verified: boolean;
  oob_tunnel_active: boolean;
  network_nodes: Node[];
  network_edges: Edge[];
  hdfs: Hdfs;
  newsql: NewSql;
  recent_events: string[];
  delegation_context: string | null;
  auth_status: 'online' | 'offline';
  redis_cache_usage: number;
}

export interface Delegation {
  step: number;
  from: Actor;
  to: Actor;
  message: string;
}

export interface Result {
  observation: Observation;
  reward: number;
  done: boolean;
  info: { message: string; step: number; current_actor: Actor; delegation_log: Delegation[] };
}

export type AgentResult = Omit<Result, 'info'> & Result['info'] & { agent_id: string; action: Action };
