import { quoteWord } from '#shared/shell-words.ts';
import { LimitError } from '../errors.ts';
import { probe } from '../services/monitoring/health.ts';
import { isEnabled } from '../services/systemd/unit-file.ts';
import type { Segment } from '../world/files/content.ts';
import { filesAsRoot } from '../world/files/files.ts';
import { decompress, GzipError, isCompressed } from '../world/files/gzip.ts';
import { firstHost, hostNamed, type World } from '../world/world.ts';

export function isUp(world: World, service: string): boolean {
  const spec = world.fleet.services.get(service);
  return spec !== undefined && probe(world, spec) !== undefined;
}

/** It is up and passes its own health check. */
export function isWell(world: World, service: string): boolean {
  const spec = world.fleet.services.get(service);
  const running = spec && probe(world, spec);
  return running !== undefined && running.kind.problem?.(running.self) === undefined;
}

export const isFiring = (world: World, name: string): boolean =>
  [...world.alerts.values()].some((alert) => alert.name === name && alert.since <= world.now);

/** The services that call this one. */
export const callersOf = (world: World, service: string): string[] =>
  [...world.fleet.services].filter(([, spec]) => spec.needs.includes(service)).map(([name]) => name);

/** What a file holds, whether or not it is compressed. A damaged archive holds nothing. */
export function unpacked(content: readonly Segment[]): readonly Segment[] {
  try {
    return isCompressed(content) ? decompress(content) : content;
  } catch (error) {
    if (error instanceof GzipError || error instanceof LimitError) return [];
    throw error;
  }
}

export const startsAtBoot = (world: World, host: string, unit: string): boolean =>
  isEnabled(filesAsRoot(world, hostNamed(world, host)), unit);

/** The line that runs a command on a service's host, from where terminals open. `{unit}` stands for its unit. */
export function beside(world: World, service: string, command: string): string {
  const { host = '', unit = service } = world.fleet.services.get(service) ?? {};
  const line = command.replaceAll('{unit}', unit);
  return host === firstHost(world).name ? line : `ssh ${host} ${quoteWord(line)}`;
}
