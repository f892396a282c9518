import type { Gauge, ServiceHealth } from '#shared/panels.ts';
import { formatCompact, formatLatency, formatPercent, formatRate } from '../format.ts';

/** One moment of a service, or of what customers see. */
export type Sample = Pick<ServiceHealth, 'traffic' | 'errors' | 'p95Ms' | 'saturation'> & { gauges?: Gauge[] };

/** Something to graph, and how it is drawn. */
export interface Signal {
  name: string;
  colour: `--${string}`;
  leastMax: number;
  format(value: number): string;
  /** Follows the figure in the caption, and is left off the axis. */
  unit?: string;
  read(sample: Sample): number | null;
}

export const SIGNALS = {
  traffic: { name: 'Traffic', colour: '--accent', leastMax: 1, format: formatRate, read: ({ traffic }) => traffic },
  // Where no request is answered there is no latency to show, and zero would read as very fast.
  p95Ms: { name: 'Latency p95', colour: '--warn', leastMax: 100, format: formatLatency, read: (s) => s.p95Ms || null },
  errors: { name: 'Errors', colour: '--bad', leastMax: 0.1, format: formatPercent, read: ({ errors }) => errors },
  saturation: { name: 'Saturation', colour: '--teal', leastMax: 1, format: formatPercent, read: (s) => s.saturation },
} satisfies Record<string, Signal>;

function gaugeSignal({ name, unit }: Gauge): Signal {
  return {
    name,
    colour: '--violet',
    leastMax: unit === '%' ? 100 : 10,
    format: formatCompact,
    unit: unit === '%' ? unit : ` ${unit}`.trimEnd(),
    read: ({ gauges }) => gauges?.find((gauge) => gauge.name === name)?.value ?? null,
  };
}

/** The four golden signals, then every gauge in `samples`: a service that is down now still has its past. */
export function signalsOf(samples: (Sample | undefined)[]): Signal[] {
  const gauges = new Map(samples.flatMap((sample) => sample?.gauges ?? []).map((gauge) => [gauge.name, gauge]));
  return [...Object.values(SIGNALS), ...Array.from(gauges.values(), gaugeSignal)];
}
