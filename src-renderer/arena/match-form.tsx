import { Swords } from 'lucide-react';
import { type ReactNode, type SubmitEvent, useCallback, useState } from 'react';
import { create } from 'zustand';
import type { AgentListing } from '#shared/agents.ts';
import type { DrillListing } from '#shared/api.ts';
import type { Suggestion } from '#shared/learning.ts';
import { LARGEST_SEED } from '#shared/limits.ts';
import { bothOf, type Contestant, type Pair } from '#shared/match.ts';
import { ALONE, seatsOfPerson, USUAL_TEAM_MATE } from '#shared/team.ts';
import { call, useLoaded } from '../app/api.ts';
import { Button } from '../components/button.tsx';
import { InputField, SelectField } from '../components/fields.tsx';
import { Spinner } from '../crew/crew-controls.tsx';
import { shelvesOf } from '../drills/catalogue.ts';
import { ContestantField } from './contestant-field.tsx';
import { startMatch, useMatch } from './live-match.ts';

/** Outlives the screen, so that a rematch is one click. */
const useChoices = create<{ drill: string | null; contestants: Pair<Contestant> }>(() => ({
  drill: null,
  contestants: [
    { kind: 'lineup', lineup: ALONE },
    { kind: 'lineup', lineup: { solo: USUAL_TEAM_MATE } },
  ],
}));

interface MatchFormProps {
  drills: DrillListing[];
  next: Suggestion | null;
  agents: AgentListing[];
}

const seatsPerson = (contestant: Contestant): boolean =>
  contestant.kind === 'lineup' && seatsOfPerson(contestant.lineup).length > 0;

export function MatchForm({ drills, next, agents }: MatchFormProps): ReactNode {
  const { drill: chosen, contestants } = useChoices();
  const drill = chosen ?? next?.drill ?? drills[0]?.id ?? '';
  const [seed, setSeed] = useState('');
  const starting = useMatch((state) => state.starting);
  const isInMatch = useMatch((state) => state.match !== null);
  const rivals = useLoaded(useCallback(() => call('match.rivals', { drill }), [drill])).value ?? [];
  const stored = rivals.find(({ id }) => contestants.some((each) => each.kind === 'episode' && each.id === id));

  function start(event: SubmitEvent): void {
    event.preventDefault();
    void startMatch({ drill, contestants, seed: stored || seed === '' ? undefined : Number(seed) });
  }

  return (
    <form className="card stack match-form" aria-label="New match" onSubmit={start}>
      <div className="match-terms">
        <SelectField
          label="Drill"
          value={drill}
          onChange={(event) => useChoices.setState({ drill: event.target.value })}
        >
          {shelvesOf(drills).map((shelf) => (
            <optgroup key={shelf.fleet} label={shelf.title}>
              {shelf.drills.map(({ id, title, level }) => (
                <option key={id} value={id}>
                  {title} (level {level})
                </option>
              ))}
            </optgroup>
          ))}
        </SelectField>
        <InputField
          label="Seed"
          type="number"
          min={0}
          max={LARGEST_SEED}
          placeholder="Random"
          disabled={stored !== undefined}
          value={stored?.seed ?? seed}
          onChange={(event) => setSeed(event.target.value)}
        />
      </div>
      <div className="columns uneven">
        {bothOf(contestants, (contestant, side) => (
          <ContestantField
            key={side}
            side={side}
            contestant={contestant}
            agents={agents}
            rivals={rivals}
            onChange={(changed) =>
              useChoices.setState({ contestants: bothOf(contestants, (old, each) => (each === side ? changed : old)) })
            }
          />
        ))}
      </div>
      {Object.values(contestants).every(seatsPerson) && (
        <p className="muted">Two people take turns at this keyboard: A plays to the end, and then B starts.</p>
      )}
      <div className="row">
        <p className="row grow muted" role="status">
          {starting && <Spinner />}
          {starting ? 'Starting both fleets…' : isInMatch && 'The match you are in will be left.'}
        </p>
        <Button type="submit" look="primary" icon={Swords} disabled={starting}>
          Start the match
        </Button>
      </div>
    </form>
  );
}
