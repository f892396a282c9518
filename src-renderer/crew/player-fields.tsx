import './crew.css';
import type { ReactNode } from 'react';
import type { AgentListing } from '#shared/agents.ts';
import { PERSON, TEAM_SEATS } from '#shared/team.ts';
import { SelectField } from '../components/fields.tsx';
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

interface AgentFieldProps {
  agents: readonly AgentListing[];
  agent: string;
  onChange(agent: string): void;
}

export function AgentField({ agents, agent, onChange }: AgentFieldProps): ReactNode {
  const chosen = agents.find(({ name }) => name === agent);
  return (
    <SelectField
      label="Agent"
      help={chosen?.problem ?? chosen?.description}
      value={agent}
      onChange={(event) => onChange(event.target.value)}
    >
      <AgentOptions agents={agents} />
    </SelectField>
  );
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
        <SelectField
          key={seat}
          label={seat}
          value={team[seat]}
          onChange={(event) => onChange({ ...team, [seat]: event.target.value })}
        >
          <option value={PERSON}>{playerTitle(PERSON)}</option>
          <AgentOptions agents={agents.filter(({ name }) => !SOLOISTS.includes(name))} />
        </SelectField>
      ))}
    </div>
  );
}
