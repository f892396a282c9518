import { type ReactNode, type SubmitEvent, useState } from 'react';
import { type Lineup, PERSON, USUAL_TEAM_MATE } from '#shared/team.ts';
import { useLoaded } from '../app/api.ts';
import { Button } from '../components/button.tsx';
import { NotLoaded } from '../components/empty-state.tsx';
import { Field } from '../components/fields.tsx';
import { Modal } from '../components/modal.tsx';
import { useCurrent } from '../playing/current.ts';
import { Spinner } from './crew-controls.tsx';
import { AgentOptions, SeatFields } from './player-fields.tsx';
import { AGENT_TEAM, loadAgents, TEAM, type Team } from './players.ts';

export const COMPANY = {
  watch: {
    label: 'Watch an agent',
    description: 'It gives its reason for each command. You can pause it, take the keyboard, and hand it back.',
    submit: 'Watch',
  },
  team: {
    label: 'Play with a team',
    description:
      'The orchestrator can only look, and delegates changes to netops and dataops, who each have rights of their own. A seat sees its own terminal and what it is told.',
    submit: 'Start',
  },
};

export type Company = keyof typeof COMPANY;

interface CompanyDialogProps {
  company: Company;
  onStart(lineup: Lineup): void;
  onClose(): void;
}

/** Asks who is to play. */
export function CompanyDialog({ company, onStart, onClose }: CompanyDialogProps): ReactNode {
  const { label, description, submit } = COMPANY[company];
  const { starting } = useCurrent();
  const loaded = useLoaded(loadAgents);
  const [agent, setAgent] = useState(USUAL_TEAM_MATE);
  const [team, setTeam] = useState<Team>({ ...AGENT_TEAM, orchestrator: PERSON });
  const agents = loaded.value;
  const chosen = agents?.find(({ name }) => name === agent);

  function start(event: SubmitEvent): void {
    event.preventDefault();
    if (company === 'team') onStart(team);
    else onStart(agent === TEAM ? AGENT_TEAM : { solo: agent });
  }

  return (
    <Modal title={label} description={description} onClose={onClose}>
      <form className="stack" onSubmit={start}>
        {!agents && <NotLoaded what="the agents" loaded={loaded} />}
        {agents && company === 'team' && <SeatFields agents={agents} team={team} onChange={setTeam} />}
        {agents && company === 'watch' && (
          <Field label="Agent" help={chosen?.problem ?? chosen?.description}>
            {(control) => (
              <select {...control} value={agent} onChange={(event) => setAgent(event.target.value)}>
                <AgentOptions agents={agents} />
              </select>
            )}
          </Field>
        )}
        <p className="row muted" role="status">
          {starting && <Spinner />}
          {starting ? 'Starting the fleet…' : 'This does not count towards your own progress.'}
        </p>
        <div className="modal-actions">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" look="primary" disabled={starting || !agents}>
            {submit}
          </Button>
        </div>
      </form>
    </Modal>
  );
}
