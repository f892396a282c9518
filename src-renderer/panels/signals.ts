import { formatLatency, formatPercent, formatRate } from '../format.ts';

/** The four golden signals, and how each is drawn. */
export const SIGNALS = {
  traffic: { name: 'Traffic', colour: '--accent', leastMax: 1, format: formatRate },
  errors: { name: 'Errors', colour: '--bad', leastMax: 0.1, format: formatPercent },
  p95Ms: { name: 'Latency p95', colour: '--warn', leastMax: 100, format: formatLatency },
  saturation: { name: 'Saturation', colour: '--teal', leastMax: 1, format: formatPercent },
} as const;

export type Signal = keyof typeof SIGNALS;
