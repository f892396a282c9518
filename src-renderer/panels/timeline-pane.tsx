import * as Tabs from '@radix-ui/react-tabs';
import type { ReactNode } from 'react';
import { Log } from '../components/log.tsx';
import type { Scene } from '../episode/scene.ts';
import { Timeline } from './timeline.tsx';

interface TimelinePaneProps extends Pick<Scene, 'timeline'> {
  /** Under a large map, the room for a heading is better spent on entries. */
  isCramped: boolean;
  coach: ReactNode;
  showsCoach: boolean;
  onShowCoach(shows: boolean): void;
}

export function TimelinePane({ timeline, isCramped, coach, showsCoach, onShowCoach }: TimelinePaneProps): ReactNode {
  const log = (
    <Log label="Timeline">
      <Timeline entries={timeline} />
    </Log>
  );
  if (!coach) {
    return (
      <div className="pane">
        <div className={isCramped ? 'visually-hidden' : 'pane-header'}>
          <h2>Timeline</h2>
        </div>
        {log}
      </div>
    );
  }
  return (
    <Tabs.Root
      className={`pane log-pane ${isCramped ? 'cramped' : ''}`}
      value={showsCoach ? 'coach' : 'timeline'}
      onValueChange={(tab) => onShowCoach(tab === 'coach')}
    >
      <div className="pane-header">
        <Tabs.List className="tabs" aria-label="Logs">
          <Tabs.Trigger value="timeline">Timeline</Tabs.Trigger>
          <Tabs.Trigger value="coach">Coach</Tabs.Trigger>
        </Tabs.List>
      </div>
      <Tabs.Content value="timeline" tabIndex={-1}>
        {log}
      </Tabs.Content>
      <Tabs.Content value="coach" tabIndex={-1}>
        {coach}
      </Tabs.Content>
    </Tabs.Root>
  );
}
