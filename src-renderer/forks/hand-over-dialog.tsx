import { type ReactNode, useState } from 'react';
import { isTeam, type Lineup, USUAL_TEAM_MATE } from '#shared/team.ts';
import { useLoaded } from '../app/api.ts';
import { NotLoaded } from '../components/empty-state.tsx';
import { FormModal } from '../components/modal.tsx';
import { AgentField, SeatFields } from '../crew/player-fields.tsx';
import { AGENT_TEAM, loadAgents, TEAM } from '../crew/players.ts';

interface HandOverDialogProps {
  moment: string;
  /** A fork has the seats that its parent had. */
  played: Lineup;
  onStart(lineup: Lineup): void;
  onClose(): void;
}

export function HandOverDialog({ moment, played, onStart, onClose }: HandOverDialogProps): ReactNode {
  const loaded = useLoaded(loadAgents);
  const [agent, setAgent] = useState(USUAL_TEAM_MATE);
  const [team, setTeam] = useState(AGENT_TEAM);
  const agents = loaded.value;
  return (
    <FormModal
      title="Hand to an agent"
      description={`It goes on from ${moment}, in a fork, and can read what is on its terminal. This episode stays as it is.`}
      submitLabel="Hand over"
      onSubmit={() => onStart(isTeam(played) ? team : { solo: agent })}
      onClose={onClose}
    >
      {!agents && <NotLoaded what="the agents" loaded={loaded} />}
      {agents && isTeam(played) && <SeatFields agents={agents} team={team} onChange={setTeam} />}
      {agents && !isTeam(played) && (
        <AgentField agents={agents.filter(({ name }) => name !== TEAM)} agent={agent} onChange={setAgent} />
      )}
    </FormModal>
  );
}
