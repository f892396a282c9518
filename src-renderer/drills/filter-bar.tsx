import type { ReactNode } from 'react';
import type { DrillListing } from '#shared/api.ts';
import { SearchBox, Select } from '../components/fields.tsx';
import type { Filters } from './catalogue.ts';

interface FilterBarProps {
  drills: DrillListing[];
  filters: Filters;
  onChange(filters: Filters): void;
}

function options(all: string, values: string[], prefix = ''): [string, string][] {
  return [['', all], ...[...new Set(values)].sort().map((value): [string, string] => [value, prefix + value])];
}

export function FilterBar({ drills, filters, onChange }: FilterBarProps): ReactNode {
  const change = (part: Partial<Filters>): void => onChange({ ...filters, ...part });
  const fleets = drills.map(({ fleet }) => fleet);
  const levels = drills.map(({ level }) => String(level));
  const topics = drills.flatMap(({ tags }) => tags);
  return (
    <search className="row">
      <SearchBox label="Search drills" value={filters.search} onChange={(search) => change({ search })} />
      {new Set(fleets).size > 1 && (
        <Select
          label="Fleet"
          value={filters.fleet}
          options={options('All fleets', fleets)}
          onChange={(fleet) => change({ fleet })}
        />
      )}
      <Select
        label="Level"
        value={filters.level}
        options={options('All levels', levels, 'Level ')}
        onChange={(level) => change({ level })}
      />
      <Select
        label="Topic"
        value={filters.topic}
        options={options('All topics', topics)}
        onChange={(topic) => change({ topic })}
      />
      <label className="row unplayed">
        <input
          type="checkbox"
          checked={filters.unplayed}
          onChange={(event) => change({ unplayed: event.target.checked })}
        />
        Unplayed
      </label>
    </search>
  );
}
