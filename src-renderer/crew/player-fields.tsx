import './crew.css';
import type { ReactNode } from 'react';
import type { AgentListing } from '#shared/agents.ts';
import { PERSON, TEAM_SEATS } from '#shared/team.ts';
import { Field } from '../components/fields.tsx';
import { playerTitle, TEAM, type Team } from './players.ts';

/** These play a whole drill, and so cannot take one seat. */
const SOLOISTS = ['reference', TEAM];

export function AgentOptions({ agents }: { agents: readonly AgentListing[] }): ReactNode {
  return agents.map(({ name, problem }) => (
    <option key={name} value={name}>
      {problem === null ? name : `${name} (not ready)`}
    </option>
  ));
}

interface SeatFieldsProps {
  agents: readonly AgentListing[];
  team: Team;
  onChange(team: Team): void;
}

export function SeatFields({ agents, team, onChange }: SeatFieldsProps): ReactNode {
  return (
    <div className="seat-fields">
      {TEAM_SEATS.map((seat) => (
        <Field key={seat} label={seat}>
          {(control) => (
            <select
              {...control}
              value={team[seat]}
              onChange={(event) => onChange({ ...team, [seat]: event.target.value })}
            >
              <option value={PERSON}>{playerTitle(PERSON)}</option>
              <AgentOptions agents={agents.filter(({ name }) => !SOLOISTS.includes(name))} />
            </select>
          )}
        </Field>
      ))}
    </div>
  );
}
