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

export function matches(drill: DrillListing, { search, fleet, level, topic, unplayed }: Filters): boolean {
  const text = [drill.id, drill.title, drill.story, drill.fleet, ...drill.tags].join(' ').toLowerCase();
  const words = search.toLowerCase().split(/\s+/);
  return (
    words.every((word) => text.includes(word)) &&
    (fleet === '' || drill.fleet === fleet) &&
    (level === '' || String(drill.level) === level) &&
    (topic === '' || drill.tags.includes(topic)) &&
    (!unplayed || drill.attempts === 0)
  );
}
