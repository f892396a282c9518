import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DrillListing } from '#shared/api.ts';
import { Button } from '../components/button.tsx';
import { SearchBox, Select } from '../components/fields.tsx';
import { type Filters, matches, NO_FILTERS, shelvesOf } from './catalogue.ts';

interface FilterBarProps {
  drills: DrillListing[];
  filters: Filters;
  onChange(filters: Filters): void;
}

function options(all: string, values: string[], prefix = ''): [string, string][] {
  return [['', all], ...[...new Set(values)].sort().map((value): [string, string] => [value, prefix + value])];
}

/** Each fleet says how many of its drills pass the other filters. */
function FleetChoice({ drills, filters, onChange }: FilterBarProps): ReactNode {
  return (
    <fieldset className="fleet-choice" aria-label="Fleet">
      {[{ fleet: '', title: 'All fleets' }, ...shelvesOf(drills)].map(({ fleet, title }) => (
        <button
          key={fleet}
          type="button"
          aria-pressed={fleet === filters.fleet}
          onClick={() => onChange({ ...filters, fleet })}
        >
          {title} <span>{drills.filter((drill) => matches(drill, { ...filters, fleet })).length}</span>
        </button>
      ))}
    </fieldset>
  );
}

export function FilterBar(props: FilterBarProps): ReactNode {
  const { drills, filters, onChange } = props;
  const change = (part: Partial<Filters>): void => onChange({ ...filters, ...part });
  const levels = drills.map(({ level }) => String(level));
  const topics = drills.flatMap(({ tags }) => tags);
  const isFiltered = JSON.stringify(filters) !== JSON.stringify(NO_FILTERS);
  return (
    <search className="drill-filters">
      <FleetChoice {...props} />
      <div className="row">
        <SearchBox label="Search drills" value={filters.search} onChange={(search) => change({ search })} />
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
        {isFiltered && (
          <Button look="quiet" icon={X} onClick={() => onChange(NO_FILTERS)}>
            Reset
          </Button>
        )}
      </div>
    </search>
  );
}
