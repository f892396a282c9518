import './drills.css';
import { Dices, ListChecks, Route, SearchX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { DrillListing, Responses } from '#shared/api.ts';
import { useLoaded } from '../app/api.ts';
import { navigate } from '../app/navigation.ts';
import { Button } from '../components/button.tsx';
import { EmptyState, NotLoaded } from '../components/empty-state.tsx';
import { Problem } from '../components/problem.tsx';
import { NextForYou, ResumeBanner, Welcome } from './banners.tsx';
import { loadCatalogue, matches, NO_FILTERS, shelvesOf } from './catalogue.ts';
import { FilterBar } from './filter-bar.tsx';
import { FleetShelf } from './shelf.tsx';
import { StartDialog } from './start-dialog.tsx';

function Catalogue({
  drills,
  next,
  onOpen,
}: Responses['drills.list'] & { onOpen(drill: DrillListing): void }): ReactNode {
  const [filters, setFilters] = useState(NO_FILTERS);
  const shown = drills.filter((drill) => matches(drill, filters));
  const firstLaunch = drills.every(({ attempts }) => attempts === 0);
  const suggested = drills.find(({ id }) => id === next?.drill);
  const guided = firstLaunch && suggested?.guided ? suggested : undefined;
  return (
    <>
      {guided && <Welcome drill={guided} />}
      {!guided && next && suggested && (
        <NextForYou drill={suggested} reason={next.reason} onOpen={() => onOpen(suggested)} />
      )}
      <FilterBar drills={drills} filters={filters} onChange={setFilters} />
      {shown.length === 0 ? (
        <EmptyState icon={SearchX} title="No drill matches" text="Try fewer words, or loosen a filter.">
          <Button onClick={() => setFilters(NO_FILTERS)}>Clear filters</Button>
        </EmptyState>
      ) : (
        shelvesOf(shown).map((shelf) => <FleetShelf key={shelf.fleet} shelf={shelf} onOpen={onOpen} />)
      )}
    </>
  );
}

export function Drills(): ReactNode {
  const loaded = useLoaded(loadCatalogue);
  const [opened, setOpened] = useState<{ drill: DrillListing | null } | null>(null);
  const drills = loaded.value?.drills;
  return (
    <div className="page">
      <header className="row page-header">
        <h1>Drills</h1>
        <p className="muted grow">
          {drills && `${drills.filter(({ solved }) => solved).length} of ${drills.length} solved`}
        </p>
        <Button icon={Route} onClick={() => navigate({ screen: 'learning' })}>
          Learning paths
        </Button>
        <Button icon={ListChecks} onClick={() => navigate({ screen: 'assignments' })}>
          Assignments
        </Button>
        <Button icon={Dices} onClick={() => setOpened({ drill: null })}>
          Surprise me
        </Button>
      </header>
      <ResumeBanner />
      {loaded.value?.broken.map((problem) => (
        <Problem
          key={problem}
          text={problem}
          advice="This file is left out until it is mended. The other drills are not affected."
        />
      ))}
      {loaded.value ? (
        <Catalogue {...loaded.value} onOpen={(drill) => setOpened({ drill })} />
      ) : (
        <NotLoaded what="the drills" loaded={loaded} />
      )}
      {opened && <StartDialog drill={opened.drill} onClose={() => setOpened(null)} />}
    </div>
  );
}
