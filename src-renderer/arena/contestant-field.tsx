import type { ReactNode } from 'react';
import type { AgentListing } from '#shared/agents.ts';
import type { EpisodeSummary } from '#shared/api.ts';
import { markedName } from '#shared/credit.ts';
import { SCRIPT_FILE_BYTES } from '#shared/limits.ts';
import { type Contestant, SIDE_LETTERS, type Side } from '#shared/match.ts';
import { PERSON, SCRIPT } from '#shared/team.ts';
import { Field, TextAreaField } from '../components/fields.tsx';
import { AgentOptions, SeatFields } from '../crew/player-fields.tsx';
import { AGENT_TEAM, playerTitle, TEAM } from '../crew/players.ts';
import { formatDate } from '../format.ts';

const STORED = 'episode';
const HELP = new Map([
  [PERSON, 'You get one resolve, as the other side does. Its terminal is hidden until you choose to look'],
  [TEAM, 'An orchestrator who delegates, and two specialists. Any seat can be yours'],
  [SCRIPT, 'Each complete command is one step, and the drill is resolved after the last'],
  [STORED, 'It keeps pace with the other side’s clock, and sets the seed'],
]);

function choiceOf(contestant: Contestant): string {
  if (contestant.kind !== 'lineup') return contestant.kind;
  return 'solo' in contestant.lineup ? contestant.lineup.solo : TEAM;
}

function contestantFor(choice: string): Contestant {
  if (choice === SCRIPT) return { kind: 'script', text: '' };
  if (choice === STORED) return { kind: 'episode', id: '' };
  return { kind: 'lineup', lineup: choice === TEAM ? AGENT_TEAM : { solo: choice } };
}

interface ContestantFieldProps {
  side: Side;
  contestant: Contestant;
  agents: readonly AgentListing[];
  rivals: readonly EpisodeSummary[];
  onChange(contestant: Contestant): void;
}

function Details({ contestant, agents, rivals, onChange }: ContestantFieldProps): ReactNode {
  if (contestant.kind === 'lineup') {
    if ('solo' in contestant.lineup) return null;
    return (
      <SeatFields
        agents={agents}
        team={contestant.lineup}
        onChange={(lineup) => onChange({ kind: 'lineup', lineup })}
      />
    );
  }
  if (contestant.kind === 'script') {
    return (
      <TextAreaField
        label="Script"
        className="prose script"
        required
        spellCheck={false}
        maxLength={SCRIPT_FILE_BYTES}
        value={contestant.text}
        onChange={(event) => onChange({ kind: 'script', text: event.target.value })}
      />
    );
  }
  return (
    <Field
      label="Episode"
      help={rivals.length === 0 ? 'Finish this drill once on the turn clock, and it is listed here.' : undefined}
    >
      {(control) => (
        <select
          {...control}
          required
          value={contestant.id}
          onChange={(event) => onChange({ kind: 'episode', id: event.target.value })}
        >
          <option value="">Choose…</option>
          {rivals.map((rival) => (
            <option key={rival.id} value={rival.id}>
              {markedName(rival)}, score {rival.score}, seed {rival.seed}, {formatDate(rival.startedAt)}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function ContestantField(props: ContestantFieldProps): ReactNode {
  const { side, contestant, agents, onChange } = props;
  const choice = choiceOf(contestant);
  const agent = agents.find(({ name }) => name === choice);
  return (
    <div className={`stack contestant side-${side}`}>
      <Field
        label={`Contestant ${SIDE_LETTERS[side]}`}
        help={agent?.problem ?? `${HELP.get(choice) ?? agent?.description}.`}
      >
        {(control) => (
          <select {...control} value={choice} onChange={(event) => onChange(contestantFor(event.target.value))}>
            <option value={PERSON}>{playerTitle(PERSON)}</option>
            <optgroup label="An agent">
              <AgentOptions agents={agents.filter(({ name }) => name !== TEAM)} />
            </optgroup>
            <option value={TEAM}>A team</option>
            <option value={SCRIPT}>A script</option>
            <option value={STORED}>A stored episode</option>
          </select>
        )}
      </Field>
      <Details {...props} />
    </div>
  );
}
