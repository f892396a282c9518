import { nearest } from '../errors.ts';
import type { FleetFile } from './fleet.ts';

/** A part of a fleet file that contradicts another. */
export interface Flaw {
  path: (string | number)[];
  message: string;
}

const unknown = (kind: string, name: string, known: Iterable<string>): string =>
  `there is no ${kind} "${name}"; the nearest are ${nearest(name, known).join(', ')}`;

function* unknownNames({ hosts, services, precious, freshness }: FleetFile): Generator<Flaw> {
  if (hosts.size === 0) yield { path: ['hosts'], message: 'a fleet needs a host' };
  const placed = [
    ...[...services].map(([name, { host }]) => ({ path: ['services', name, 'host'], host })),
    ...precious.map(({ host }, index) => ({ path: ['precious', index, 'host'], host })),
    ...freshness.map(({ host }, index) => ({ path: ['freshness', index, 'host'], host })),
  ];
  for (const { path, host } of placed) {
    if (!hosts.has(host)) yield { path, message: unknown('host', host, hosts.keys()) };
  }
  for (const [name, { needs }] of services) {
    for (const [index, needed] of needs.entries()) {
      if (services.has(needed)) continue;
      yield { path: ['services', name, 'needs', index], message: unknown('service', needed, services.keys()) };
    }
  }
}

function* clashes({ hosts, services }: FleetFile): Generator<Flaw> {
  const owners = new Map<string, string>();
  const claims = [
    ...[...hosts].map(([name, { address }]) => ({ path: ['hosts', name, 'address'], name, thing: address })),
    ...[...services].flatMap(([name, { host, port }]) =>
      port === undefined ? [] : { path: ['services', name, 'port'], name, thing: `port ${port} on ${host}` },
    ),
  ];
  for (const { path, name, thing } of claims) {
    if (owners.has(thing)) yield { path, message: `${thing} is taken by ${owners.get(thing)}` };
    else owners.set(thing, name);
  }
}

function* cycles({ services }: FleetFile): Generator<Flaw> {
  const visited = new Set<string>();
  function* visit(name: string, trail: readonly string[]): Generator<Flaw> {
    if (visited.has(name)) return;
    visited.add(name);
    for (const [index, needed] of services.get(name)?.needs.entries() ?? []) {
      const start = trail.indexOf(needed);
      const message = `these services need each other in a cycle: ${[...trail.slice(start), needed].join(' -> ')}`;
      if (start >= 0) yield { path: ['services', name, 'needs', index], message };
      else yield* visit(needed, [...trail, needed]);
    }
  }
  for (const name of services.keys()) yield* visit(name, [name]);
}

export const flawsOf = (fleet: FleetFile): Flaw[] => [...unknownNames(fleet), ...clashes(fleet), ...cycles(fleet)];
