import type { ComponentProps, ReactNode } from 'react';
import { SelectField } from '../components/fields.tsx';
import { fleetTitle, type Shelf } from '../drills/catalogue.ts';
import { formatCount } from '../format.ts';

const ALL = 'all';

export const groupTitle = (group: string): string => (group === ALL ? 'All fleets' : fleetTitle(group));

export function drillCount(shelves: readonly Shelf[], group: string): number {
  return shelves.filter(({ fleet }) => group === ALL || fleet === group).flatMap(({ drills }) => drills).length;
}

export function FleetField({
  shelves,
  ...select
}: { shelves: readonly Shelf[] } & ComponentProps<'select'>): ReactNode {
  return (
    <SelectField label="Fleet" {...select}>
      {[...shelves.map(({ fleet }) => fleet), ALL].map((group) => (
        <option key={group} value={group}>
          {groupTitle(group)} ({formatCount(drillCount(shelves, group), 'drill')})
        </option>
      ))}
    </SelectField>
  );
}
