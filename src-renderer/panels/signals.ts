import { formatLatency, formatPercent, formatRate } from '../format.ts';

/** The four golden signals, and how each is drawn. */
export const SIGNALS = {
  traffic: { name: 'Traffic', colour: '--accent', leastMax: 1, format: formatRate },
  errors: { name: 'Errors', colour: '--bad', leastMax: 0.1, format: formatPercent },
  p95Ms: { name: 'Latency p95', colour: '--warn', leastMax: 100, format: formatLatency },
  saturation: { name: 'Saturation', colour: '--teal', leastMax: 1, format: formatPercent },
} as const;

export type Signal = keyof typeof SIGNALS;

/** Where no request is answered there is no latency to show, and zero would read as very fast. */
export function readingOf(sample: Record<Signal, number>, signal: Signal): number | null {
  return signal === 'p95Ms' && sample.p95Ms === 0 ? null : sample[signal];
}
