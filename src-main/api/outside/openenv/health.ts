import { probe } from '#engine/services/monitoring/health.ts';
import { MIB } from '#engine/text/sizes.ts';
import type { World } from '#engine/world/world.ts';
import type { Frame, ServiceHealth } from '#shared/panels.ts';
import type { Health } from '#shared/protocols/openenv.ts';

function healthOf(world: World, { name, status, errors, p95Ms }: ServiceHealth): Health {
  const spec = world.fleet.services.get(name);
  const running = spec && probe(world, spec);
  const problem = running?.kind.problem?.(running.self);
  const whileUp = problem ? 'unhealthy' : status === 'healthy' ? 'healthy' : 'degraded';
  return {
    status: running ? whileUp : 'crashed',
    degraded: !running || whileUp !== 'healthy',
    error: running ? (problem ?? null) : 'connection refused',
    error_rate: errors,
    latency_p95_ms: p95Ms,
    requests_total: running?.kind.answered?.(running.self) ?? 0,
    cpu_percent: Math.round((running?.self.process.cpu ?? 0) * 100),
    memory_mb: Math.round((running?.self.process.memoryBytes ?? 0) / MIB),
  };
}

/** What a probe of each service's health route would bring back. */
export function serviceHealth(world: World, { services }: Frame): Record<string, Health> {
  return Object.fromEntries(services.map((service) => [service.name, healthOf(world, service)]));
}
