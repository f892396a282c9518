import type { ServiceSpec } from '../../fleets/fleet.ts';
import { defineCommand } from '../../kernel/command.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { healthIn } from '../../services/shop/reports.ts';
import { singleGet } from '../../services/traffic/http.ts';
import { send } from '../../services/traffic/send.ts';
import { table } from '../../text/table.ts';

const TIMEOUT_MS = 2000;
const PROBE_WORK = 400;
const PROBE = singleGet('/healthz');

function rowFor(proc: Proc, name: string, { port = 0, group = '' }: ServiceSpec): { cells: string[]; ms: number } {
  proc.spend(PROBE_WORK);
  const [reply] = send(proc.world, proc.host, { name: '127.0.0.1', port, tls: false, timeoutMs: TIMEOUT_MS }, PROBE);
  const health = reply && 'response' in reply ? healthIn(reply.response) : undefined;
  const isRefused = reply && 'failure' in reply && reply.failure === 'refused';
  const figures = health
    ? [health.status, `${Math.round(health.error_rate * 100)}%`, `${health.latency_p95_ms}ms`, health.error ?? '']
    : [isRefused ? 'crashed' : 'unhealthy', '-', '-', isRefused ? 'connection refused' : 'no answer from /healthz'];
  return { cells: [name, String(port), group, ...figures], ms: reply?.ms ?? 0 };
}

export const status = defineCommand({
  name: 'status',
  aliases: ['services'],
  image: 'shop',
  summary: "ask each of the shop's services for its /healthz",
  usage: '[SERVICE]...',
  notes: 'An unhealthy service has a problem of its own. A degraded one is failing requests because of what it calls.',
  options: {},
  complete: (proc) => proc.world.fleet.services.keys(),
  *run(proc, { operands }): Run {
    const { services } = proc.world.fleet;
    const rows = (operands.length > 0 ? operands : [...services.keys()]).map((name) => {
      const spec = services.get(name);
      if (!spec) throw new CommandError(`no such service: ${name}`);
      return rowFor(proc, name, spec);
    });
    proc.consulted('http');
    yield* proc.sleep(Math.max(...rows.map((row) => row.ms)));
    const heading = ['SERVICE', 'PORT', 'REGION', 'STATUS', 'ERRORS', 'P95', 'DETAIL'];
    proc.print(table([heading, ...rows.map((row) => row.cells)], 'llllrrl', '  '));
    return 0;
  },
});
