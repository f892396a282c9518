import type { World } from './world.ts';

/** The traffic that one service, or the customers, saw in one tick. */
export interface Meter {
  requests: number;
  errors: number;
  latencies: { ms: number; count: number }[];
}

export const CUSTOMERS = 'customers';

/** The name of the meter for one service's requests to another. */
export const callMeter = (from: string, to: string): string => `${from}>${to}`;

export function meterFor(world: World, name: string): Meter {
  const meter = world.meters.get(name) ?? { requests: 0, errors: 0, latencies: [] };
  world.meters.set(name, meter);
  return meter;
}

export function record(meter: Meter, count: number, ms: number, isError: boolean): void {
  meter.requests += count;
  if (isError) meter.errors += count;
  meter.latencies.push({ ms, count });
}

export const errorShare = (meter: Meter | undefined): number => (meter?.requests ? meter.errors / meter.requests : 0);

export function p95Ms(meter: Meter | undefined): number {
  let slower = (meter?.requests ?? 0) * 0.05;
  for (const { ms, count } of meter?.latencies.toSorted((a, b) => b.ms - a.ms) ?? []) {
    slower -= count;
    if (slower < 0) return ms;
  }
  return 0;
}
