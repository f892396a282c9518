import { z } from 'zod';
import { joinLines, linesOf } from '../../text/bytes.ts';
import { KIB, MIB } from '../../text/sizes.ts';
import { sliceContent, textOf } from '../../world/files/content.ts';
import { errorShare, p95Ms } from '../../world/meters.ts';
import { filesOf, serviceNameOf } from '../service.ts';
import { jsonIn, jsonResponse, type Response } from '../traffic/http.ts';
import { errorLog } from './log.ts';
import { type Member, type Problem, type Role, unavailable } from './role.ts';

const SLOW_QUEUE_MS = 1000;
const SHOWN_LOG_LINES = 20;
const SHOWN_LOG_BYTES = 16 * KIB;

const Health = z.object({
  service: z.string(),
  status: z.enum(['healthy', 'degraded', 'unhealthy']),
  error: z.string().nullable(),
  error_rate: z.number(),
  latency_p95_ms: z.number(),
  requests_total: z.number(),
  cpu_percent: z.number(),
  memory_mb: z.number(),
});
type Health = z.infer<typeof Health>;

/** What `/healthz` said, unless something else answered on that port. */
export const healthIn = (response: Response): Health | undefined => Health.safeParse(jsonIn(response)).data;

/** What is wrong with the service itself, as against what it calls. */
export function ownProblem(role: Role, self: Member): Problem | undefined {
  const { waitMs, rejectedShare } = self.runtime.queue;
  const isOverloaded = waitMs > SLOW_QUEUE_MS || rejectedShare > 0;
  const overload = (): Problem => unavailable(`overloaded: requests wait ${Math.round(waitMs)} ms for a worker`);
  return role.problem?.(self) ?? (isOverloaded ? overload() : undefined);
}

export const requestsTotal = ({ runtime }: Member): number =>
  [...runtime.responses.values()].reduce((a, b) => a + b, 0);

function health(role: Role, self: Member): Response {
  const { world, process, runtime, name } = self;
  const problem = ownProblem(role, self);
  const error = problem?.message ?? runtime.lastError;
  const meter = world.meters.get(serviceNameOf(self));
  const whileWell = error ? 'degraded' : 'healthy';
  return jsonResponse(problem?.status ?? (error ? 503 : 200), {
    service: name,
    status: problem ? 'unhealthy' : whileWell,
    error,
    error_rate: Number(errorShare(meter).toFixed(3)),
    latency_p95_ms: Math.round(p95Ms(meter)),
    requests_total: requestsTotal(self),
    cpu_percent: Math.round(process.cpu * 100),
    memory_mb: Math.round(process.memoryBytes / MIB),
  } satisfies Health);
}

const plainText = (lines: readonly string[], type: string): Response => ({
  status: 200,
  headers: [['Content-Type', type]],
  body: joinLines(lines),
});

function metrics(role: Role, self: Member): Response {
  const { process, runtime, config, name } = self;
  const own = (role.gauges?.(self) ?? []).map(
    (gauge) => [`${name}_${gauge.name.toLowerCase().replaceAll(' ', '_')}`, gauge.value] as const,
  );
  const gauges = [
    ['http_workers_busy', Math.round(runtime.queue.utilisation * config.workers)],
    ['http_queue_wait_seconds', (runtime.queue.waitMs / 1000).toFixed(3)],
    ['process_resident_memory_bytes', Math.round(process.memoryBytes)],
    ...own,
  ];
  const lines = [
    '# TYPE http_requests_total counter',
    ...[...runtime.responses].map(([status, count]) => `http_requests_total{code="${status}"} ${count}`),
    ...gauges.flatMap(([metric, value]) => [`# TYPE ${metric} gauge`, `${metric} ${value}`]),
  ];
  return plainText(lines, 'text/plain; version=0.0.4');
}

function logs(_role: Role, self: Member): Response {
  const { content = [], size = 0 } = filesOf(self).peek(errorLog(self.name)) ?? {};
  const lines = linesOf(textOf(sliceContent(content, Math.max(0, size - SHOWN_LOG_BYTES))));
  return plainText(lines.slice(-SHOWN_LOG_LINES), 'application/x-ndjson');
}

/** The pages that every service has about itself. */
export const REPORTS: ReadonlyMap<string, (role: Role, self: Member) => Response> = new Map([
  ['/healthz', health],
  ['/health', health],
  ['/metrics', metrics],
  ['/logs', logs],
]);
