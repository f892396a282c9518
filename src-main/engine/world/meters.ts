import { memoizedByParts } from '../text/memoized.ts';
import type { World } from './world.ts';

/** The traffic that one service, or the customers, saw in one tick. */
export interface Meter {
  requests: number;
  errors: number;
  latencies: { ms: number; count: number }[];
}

export const CUSTOMERS = 'customers';

/** The name of the meter for one service's requests to another. */
export const callMeter = memoizedByParts((from: string, to: string): string => `${from}>${to}`);

export function meterFor(world: World, name: string): Meter {
  const known = world.meters.get(name);
  if (known) return known;
  const meter: Meter = { requests: 0, errors: 0, latencies: [] };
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
  if (!meter) return 0;
  let slower = meter.requests * 0.05;
  // The slowest kind of request mostly holds the answer, and finding it costs far less than a sort.
  let slowest = meter.latencies[0];
  for (const each of meter.latencies) if (slowest && each.ms > slowest.ms) slowest = each;
  if (slowest && slowest.count > slower) return slowest.ms;
  for (const { ms, count } of meter.latencies.toSorted((a, b) => b.ms - a.ms)) {
    slower -= count;
    if (slower < 0) return ms;
  }
  return 0;
}
