import type { DrillListing, Responses } from '#shared/api.ts';
import { call } from '../app/api.ts';

/** An empty string lets everything through. */
export interface Filters {
  search: string;
  fleet: string;
  level: string;
  topic: string;
  unplayed: boolean;
}

export const NO_FILTERS: Filters = { search: '', fleet: '', level: '', topic: '', unplayed: false };

export function loadCatalogue(): Promise<Responses['drills.list']> {
  return call('drills.list', {});
}

const ABOUT_FLEETS: Record<string, { title: string; about: string }> = {
  'single-host': { title: 'One server', about: 'nginx, an app, PostgreSQL and Redis on one Debian host.' },
  'web-tier': { title: 'A web tier', about: 'A load balancer, three app servers and a database server.' },
  shop: { title: 'The shop', about: 'Sixteen services. The one that pages is rarely the one that broke.' },
  'three-dc': { title: 'Three datacenters', about: 'Routers, links, replicated storage and a ledger with one leader.' },
};

export const fleetTitle = (fleet: string): string => ABOUT_FLEETS[fleet]?.title ?? fleet;

export interface Shelf {
  fleet: string;
  title: string;
  about: string;
  drills: DrillListing[];
}

/** Drills by fleet, from the simplest fleet up, and by level within each. */
export function shelvesOf(drills: DrillListing[]): Shelf[] {
  const byLevel = drills.toSorted((a, b) => a.level - b.level);
  return [...new Set([...Object.keys(ABOUT_FLEETS), ...drills.map(({ fleet }) => fleet)])]
    .map((fleet) => ({
      fleet,
      ...(ABOUT_FLEETS[fleet] ?? { title: fleet, about: '' }),
      drills: byLevel.filter((drill) => drill.fleet === fleet),
    }))
    .filter((shelf) => shelf.drills.length > 0);
}

export function holdsWords(texts: string[], search: string): boolean {
  const text = texts.join(' ').toLowerCase();
  const words = search.toLowerCase().split(/\s+/);
  return words.every((word) => text.includes(word));
}

export function matches(drill: DrillListing, { search, fleet, level, topic, unplayed }: Filters): boolean {
  return (
    holdsWords([drill.id, drill.title, drill.story, drill.fleet, ...drill.tags], search) &&
    (fleet === '' || drill.fleet === fleet) &&
    (level === '' || String(drill.level) === level) &&
    (topic === '' || drill.tags.includes(topic)) &&
    (!unplayed || drill.attempts === 0)
  );
}
