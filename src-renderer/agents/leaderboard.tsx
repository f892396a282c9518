import { SearchX, Trophy } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import { call, useLoaded } from '../app/api.ts';
import { Button } from '../components/button.tsx';
import { EmptyState, NotLoaded } from '../components/empty-state.tsx';
import { Select } from '../components/fields.tsx';
import { fleetTitle, type Shelf } from '../drills/catalogue.ts';
import { StandingsTable } from './standings-table.tsx';
import { useAgents } from './store.ts';

const NO_FILTER = { fleet: '', level: '' };
const LEVELS = ['1', '2', '3', '4', '5'].map((level): [string, string] => [level, `Level ${level}`]);

export function Leaderboard({ shelves, onEvaluate }: { shelves: Shelf[]; onEvaluate(): void }): ReactNode {
  const [{ fleet, level }, setFilter] = useState(NO_FILTER);
  const evaluationState = useAgents(({ evaluation }) => evaluation?.state);
  // An evaluation that has ended has added results.
  const load = useCallback(
    () => call('agents.leaderboard', { fleet: fleet || undefined, level: Number(level) || undefined }),
    [fleet, level, evaluationState],
  );
  const loaded = useLoaded(load);
  const standings = loaded.value;
  const fleets = shelves.map((shelf): [string, string] => [shelf.fleet, fleetTitle(shelf.fleet)]);

  if (!standings) return <NotLoaded what="the leaderboard" loaded={loaded} />;
  if (standings.length === 0 && fleet === '' && level === '') {
    return (
      <EmptyState
        icon={Trophy}
        title="No agent is ranked yet"
        text="Evaluate an agent: it plays a fleet’s drills on a few seeds, and its results are ranked here."
      >
        <Button look="primary" onClick={onEvaluate}>
          Evaluate an agent
        </Button>
      </EmptyState>
    );
  }
  return (
    <>
      <search className="row">
        <Select
          label="Fleet"
          value={fleet}
          options={[['', 'All fleets'], ...fleets]}
          onChange={(chosen) => setFilter({ fleet: chosen, level })}
        />
        <Select
          label="Level"
          value={level}
          options={[['', 'All levels'], ...LEVELS]}
          onChange={(chosen) => setFilter({ fleet, level: chosen })}
        />
      </search>
      {standings.length === 0 ? (
        <EmptyState
          icon={SearchX}
          title="No agent has played these drills"
          text="Evaluate one on them, or look at another fleet or level."
        >
          <Button onClick={() => setFilter(NO_FILTER)}>Clear filters</Button>
        </EmptyState>
      ) : (
        <>
          <div className="card flush">
            <StandingsTable label="Leaderboard" standings={standings} />
          </div>
          <p className="muted footnote">
            Ranked by the low end of the interval, so that a few lucky episodes do not lead. Each agent’s latest result
            on a drill and seed counts. Rows may rest on different drills: for a fair contest, evaluate one agent
            against a rival.
          </p>
        </>
      )}
    </>
  );
}
