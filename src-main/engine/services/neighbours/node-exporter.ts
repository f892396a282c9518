import { joinLines } from '../../text/bytes.ts';
import { MIB } from '../../text/sizes.ts';
import { SECOND } from '../../text/time.ts';
import { memoryOf } from '../../world/resources.ts';
import type { Host } from '../../world/world.ts';
import { report, type ServiceKind } from '../service.ts';
import { openPort } from '../three-dc/peers.ts';
import { pathOnly, type Response } from '../traffic/http.ts';

export const EXPORTER_PORT = 9100;

const plain = (status: number, body: string): Response => ({
  status,
  headers: [['Content-Type', 'text/plain; charset=utf-8']],
  body,
});

function metricsOf(host: Host): Response {
  const { total, available } = memoryOf(host);
  const gauges = {
    node_boot_time_seconds: Math.floor(host.bootedAt / SECOND),
    node_load1: host.load[0].toFixed(2),
    node_memory_MemAvailable_bytes: Math.round(available),
    node_memory_MemTotal_bytes: total,
  };
  const lines = Object.entries(gauges).flatMap(([name, value]) => [`# TYPE ${name} gauge`, `${name} ${value}`]);
  return plain(200, joinLines(lines));
}

/** Prometheus's exporter of a host's figures, with a few of them. */
export const nodeExporter: ServiceKind<null, null> = {
  program: 'node_exporter',
  load: () => null,
  start(placed) {
    openPort(placed, EXPORTER_PORT);
    placed.process.memoryBytes = 21 * MIB;
    report(placed, `level=info msg="Listening on" address=[::]:${EXPORTER_PORT}`);
    return null;
  },
  serve: ({ host }, { request }) => [
    {
      count: request.count,
      ms: 9,
      response: pathOnly(request) === '/metrics' ? metricsOf(host) : plain(404, 'only /metrics is simulated\n'),
    },
  ],
};
