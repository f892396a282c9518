import './crew.css';
import * as Tabs from '@radix-ui/react-tabs';
import { type ReactNode, useContext } from 'react';
import { isTeam, type Lineup, type Seat } from '#shared/team.ts';
import { CallsContext, TokensButton } from '../calls/calls.tsx';
import { useStream } from '../calls/store.ts';
import { Thinking } from '../calls/thinking.tsx';
import { Log } from '../components/log.tsx';
import type { Scene } from '../episode/scene.ts';
import { Timeline } from '../panels/timeline.tsx';
import { Commentary } from './commentary.tsx';
import { DelegationLog } from './delegation-log.tsx';

/** A log that ends with what a model is saying just now. */
function LiveLog({ label, floor, children }: { label: string; floor: Seat; children: ReactNode }): ReactNode {
  const { episode, isOpen } = useContext(CallsContext);
  const solo = useStream(episode, 'solo');
  const seated = useStream(episode, floor);
  const stream = solo ?? seated;
  return (
    <Log label={label}>
      {children}
      {stream && <Thinking who={solo ? 'The model' : floor} stream={stream} discreet={!isOpen} />}
    </Log>
  );
}

export function Reasoning({ scene: { steps, floor } }: { scene: Scene }): ReactNode {
  return (
    <LiveLog label="Reasoning" floor={floor}>
      {steps.length === 0 && <p className="muted">Each command is listed here, with the reason for it.</p>}
      <Commentary steps={steps} namesSeats />
    </LiveLog>
  );
}

interface LogPaneProps {
  scene: Scene;
  lineup: Lineup;
  /** The person is playing one of the seats, and so does not look over the others' shoulders. */
  seated?: boolean;
  coach?: ReactNode;
}

/** What goes under the terminal of an episode that a person does not play alone. */
export function LogPane({ scene, lineup, seated = false, coach }: LogPaneProps): ReactNode {
  return (
    <Tabs.Root className="pane log-pane" defaultValue={isTeam(lineup) ? 'team' : 'reasoning'}>
      <div className="pane-header">
        <Tabs.List className="tabs" aria-label="Logs">
          {!seated && <Tabs.Trigger value="reasoning">Reasoning</Tabs.Trigger>}
          {isTeam(lineup) && <Tabs.Trigger value="team">Team</Tabs.Trigger>}
          <Tabs.Trigger value="timeline">Timeline</Tabs.Trigger>
          {coach && <Tabs.Trigger value="coach">Coach</Tabs.Trigger>}
        </Tabs.List>
        <span className="grow" />
        <TokensButton />
      </div>
      <Tabs.Content value="reasoning" tabIndex={-1}>
        <Reasoning scene={scene} />
      </Tabs.Content>
      <Tabs.Content value="team" tabIndex={-1}>
        <LiveLog label="Delegations" floor={scene.floor}>
          <DelegationLog scene={scene} />
        </LiveLog>
      </Tabs.Content>
      <Tabs.Content value="timeline" tabIndex={-1}>
        <Log label="Timeline">
          <Timeline entries={scene.timeline} />
        </Log>
      </Tabs.Content>
      <Tabs.Content value="coach" tabIndex={-1}>
        {coach}
      </Tabs.Content>
    </Tabs.Root>
  );
}
