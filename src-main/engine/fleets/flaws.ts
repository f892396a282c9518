import { nearest } from '../errors.ts';
import { endAddresses } from '../world/network/addresses.ts';
import type { FleetFile } from './fleet.ts';

/** A part of a fleet file that contradicts another. */
export interface Flaw {
  path: (string | number)[];
  message: string;
}

export const unknownName = (kind: string, name: string, known: Iterable<string>): string =>
  `there is no ${kind} "${name}"; the nearest are ${nearest(name, known).join(', ')}`;

function* unknownNames({ hosts, links, services, precious, freshness }: FleetFile): Generator<Flaw> {
  if (hosts.size === 0) yield { path: ['hosts'], message: 'a fleet needs a host' };
  const placed = [
    ...[...services].map(([name, { host }]) => ({ path: ['services', name, 'host'], host })),
    ...links.flatMap(({ ends }, index) => ends.map(({ host }) => ({ path: ['links', index, 'ends'], host }))),
    ...precious.map(({ host }, index) => ({ path: ['precious', index, 'host'], host })),
    ...freshness.map(({ host }, index) => ({ path: ['freshness', index, 'host'], host })),
  ];
  for (const { path, host } of placed) {
    if (!hosts.has(host)) yield { path, message: unknownName('host', host, hosts.keys()) };
  }
  for (const [name, { needs }] of services) {
    for (const [index, needed] of needs.entries()) {
      if (services.has(needed)) continue;
      yield { path: ['services', name, 'needs', index], message: unknownName('service', needed, services.keys()) };
    }
  }
}

function* clashes({ hosts, links, services }: FleetFile): Generator<Flaw> {
  const owners = new Map<string, string>();
  const claims = [
    ...[...hosts].map(([name, { address }]) => ({ path: ['hosts', name, 'address'], name, thing: address })),
    ...links.flatMap(({ ends, network }, index) => {
      const things = [...endAddresses(network), ...ends.map(({ host, device }) => `${device} on ${host}`)];
      return things.map((thing) => ({ path: ['links', index], name: `the link ${network}`, thing }));
    }),
    ...[...services].flatMap(([name, { host, port }]) =>
      port === undefined ? [] : { path: ['services', name, 'port'], name, thing: `port ${port} on ${host}` },
    ),
  ];
  for (const { path, name, thing } of claims) {
    if (owners.has(thing)) yield { path, message: `${thing} is taken by ${owners.get(thing)}` };
    else owners.set(thing, name);
  }
}

function* miswirings({ hosts, links }: FleetFile): Generator<Flaw> {
  for (const [index, { ends, down }] of links.entries()) {
    if (ends[0].host === ends[1].host) yield { path: ['links', index, 'ends'], message: 'a link needs two hosts' };
    for (const name of down.filter((each) => ends.every(({ host }) => host !== each)))
      yield { path: ['links', index, 'down'], message: `"${name}" is at neither end of this link` };
  }
  for (const [name, { routes }] of hosts) {
    const neighbours = links.flatMap(({ ends, network, down }) =>
      endAddresses(network).filter((_, side) => ends[1 - side]?.host === name && !down.includes(name)),
    );
    for (const via of routes.values()) {
      const message = `${via} is not at the far end of a link of ${name} that is up`;
      if (!neighbours.includes(via)) yield { path: ['hosts', name, 'routes'], message };
    }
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

export const flawsOf = (fleet: FleetFile): Flaw[] => [
  ...unknownNames(fleet),
  ...clashes(fleet),
  ...miswirings(fleet),
  ...cycles(fleet),
];
