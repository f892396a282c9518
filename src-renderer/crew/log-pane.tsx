import './crew.css';
import * as Tabs from '@radix-ui/react-tabs';
import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';
import { isTeam, type Lineup } from '#shared/team.ts';
import { ScrollRegion } from '../components/scroll-region.tsx';
import type { Scene } from '../episode/scene.ts';
import { Timeline } from '../panels/timeline.tsx';
import { Commentary } from './commentary.tsx';
import { DelegationLog } from './delegation-log.tsx';

const NEAR_THE_END_PX = 24;

/** Keeps its newest entry in view, unless the reader has scrolled back. */
export function Log({ label, children }: { label: string; children: ReactNode }): ReactNode {
  const body = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  const lastTop = useRef(0);
  const follow = useEffectEvent(() => {
    if (follows.current) body.current?.scrollTo({ top: body.current.scrollHeight });
  });
  useLayoutEffect(() => follow());
  useEffect(() => {
    const observer = new ResizeObserver(() => follow());
    if (body.current) observer.observe(body.current);
    return () => observer.disconnect();
  }, []);

  function onScroll({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void {
    if (scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PX) follows.current = true;
    else if (scrollTop < lastTop.current) follows.current = false;
    lastTop.current = scrollTop;
  }

  return (
    <ScrollRegion
      ref={body}
      role="log"
      label={label}
      className="pane-body"
      onScroll={(event) => onScroll(event.currentTarget)}
    >
      {children}
    </ScrollRegion>
  );
}

export function Reasoning({ scene: { steps } }: { scene: Scene }): ReactNode {
  return (
    <Log label="Reasoning">
      {steps.length === 0 && <p className="muted">Each command is listed here, with the reason for it.</p>}
      <Commentary steps={steps} namesSeats />
    </Log>
  );
}

interface LogPaneProps {
  scene: Scene;
  lineup: Lineup;
  /** The person is playing one of the seats, and so does not look over the others' shoulders. */
  seated?: boolean;
}

/** What goes under the terminal of an episode that a person does not play alone. */
export function LogPane({ scene, lineup, seated = false }: LogPaneProps): ReactNode {
  return (
    <Tabs.Root className="pane log-pane" defaultValue={isTeam(lineup) ? 'team' : 'reasoning'}>
      <div className="pane-header">
        <Tabs.List className="tabs" aria-label="Logs">
          {!seated && <Tabs.Trigger value="reasoning">Reasoning</Tabs.Trigger>}
          {isTeam(lineup) && <Tabs.Trigger value="team">Team</Tabs.Trigger>}
          <Tabs.Trigger value="timeline">Timeline</Tabs.Trigger>
        </Tabs.List>
      </div>
      <Tabs.Content value="reasoning" tabIndex={-1}>
        <Reasoning scene={scene} />
      </Tabs.Content>
      <Tabs.Content value="team" tabIndex={-1}>
        <Log label="Delegations">
          <DelegationLog scene={scene} />
        </Log>
      </Tabs.Content>
      <Tabs.Content value="timeline" tabIndex={-1}>
        <Log label="Timeline">
          <Timeline entries={scene.timeline} />
        </Log>
      </Tabs.Content>
    </Tabs.Root>
  );
}
