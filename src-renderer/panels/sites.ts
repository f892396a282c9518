import type { Frame, LinkHealth, ServiceHealth } from '#shared/panels.ts';

/** A link between two datacenters, which are counted from the left. Lane 0 is nearest to them. */
export interface Span {
  link: LinkHealth;
  left: number;
  right: number;
  lane: number;
}

export const siteOf = ({ group }: { group: string | null }): string => group ?? 'Elsewhere';

export const sitesOf = ({ hosts }: Pick<Frame, 'hosts'>): string[] => [...new Set(hosts.map(siteOf))];

/** Inside the box of `dc1`, `dc1_router` is `router` and `web-dc1` is `web`. */
export function localName({ name, group }: { name: string; group: string | null }): string {
  if (group === null) return name;
  return name.startsWith(`${group}_`) ? name.slice(group.length + 1) : (name.split(`-${group}`)[0] ?? name);
}

/** Gives each link the lowest lane that is free. Short links go first, so that long ones pass over them. */
export function spansOf(frame: Pick<Frame, 'hosts' | 'links'>): Span[] {
  const sites = sitesOf(frame);
  const columns = new Map(frame.hosts.map((host) => [host.name, sites.indexOf(siteOf(host))]));
  const spans = frame.links
    .map((link): Span => {
      const ends = [link.from, link.to].map((host) => columns.get(host) ?? 0);
      return { link, left: Math.min(...ends), right: Math.max(...ends), lane: -1 };
    })
    .filter(({ left, right }) => left < right)
    .sort((a, b) => a.right - a.left - (b.right - b.left));
  for (const span of spans) {
    const overlapping = spans.filter(({ left, right }) => left < span.right && span.left < right);
    span.lane = Math.max(...overlapping.map(({ lane }) => lane)) + 1;
  }
  return spans;
}

/** The leaders of each cluster that has more than one. A cluster's members share a local name. */
export function rivalLeaders(services: ServiceHealth[]): ServiceHealth[][] {
  const leaders = services.filter(({ role }) => role === 'leader');
  return [...Map.groupBy(leaders, localName).values()].filter((rivals) => rivals.length > 1);
}
