import { type ReactNode, type SubmitEvent, useState } from 'react';
import { type Lineup, PERSON, USUAL_TEAM_MATE } from '#shared/team.ts';
import { useLoaded } from '../app/api.ts';
import { NotLoaded } from '../components/empty-state.tsx';
import { FormActions } from '../components/forms.tsx';
import { Modal } from '../components/modal.tsx';
import { useCurrent } from '../playing/current.ts';
import { Spinner } from './crew-controls.tsx';
import { AgentField, SeatFields } from './player-fields.tsx';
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
        {agents && company === 'watch' && <AgentField agents={agents} agent={agent} onChange={setAgent} />}
        <p className="row muted" role="status">
          {starting && <Spinner />}
          {starting ? 'Starting the fleet…' : 'This does not count towards your own progress.'}
        </p>
        <FormActions submitLabel={submit} disabled={starting || !agents} onCancel={onClose} />
      </form>
    </Modal>
  );
}
