import './panels.css';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import { ScrollRegion } from '../components/scroll-region.tsx';
import type { Scene } from '../episode/scene.ts';
import { Graphs } from './graphs.tsx';
import { Health } from './health.tsx';
import { Timeline } from './timeline.tsx';

function TimelinePane({ timeline }: Pick<Scene, 'timeline'>): ReactNode {
  const body = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (timeline.length > 0) body.current?.scrollTo({ top: body.current.scrollHeight });
  }, [timeline.length]);
  return (
    <div className="pane">
      <div className="pane-header">
        <h2>Timeline</h2>
      </div>
      <ScrollRegion ref={body} role="log" label="Timeline" className="pane-body">
        <Timeline entries={timeline} />
      </ScrollRegion>
    </div>
  );
}

/** The terminal, given as `children`, with the monitoring panels beside it. */
export function Workbench({ scene, children }: { scene: Scene; children: ReactNode }): ReactNode {
  const { frames, timeline } = scene;
  const [service, setService] = useState<string | null>(null);
  const across = useDefaultLayout({ id: 'workbench' });
  const down = useDefaultLayout({ id: 'monitoring' });
  return (
    <Group className="workbench" defaultLayout={across.defaultLayout} onLayoutChanged={across.onLayoutChanged}>
      <Panel id="terminal" className="pane" defaultSize="64%" minSize={480}>
        {children}
      </Panel>
      <Separator aria-label="Resize the terminal" />
      <Panel id="monitoring" minSize={340}>
        <Group orientation="vertical" defaultLayout={down.defaultLayout} onLayoutChanged={down.onLayoutChanged}>
          <Panel id="health" defaultSize="33%" minSize={100}>
            <Health frame={frames.at(-1)?.frame} selected={service} onSelect={setService} />
          </Panel>
          <Separator aria-label="Resize service health" />
          <Panel id="graphs" defaultSize="43%" minSize={220}>
            <Graphs frames={frames} timeline={timeline} service={service} onClearService={() => setService(null)} />
          </Panel>
          <Separator aria-label="Resize the timeline" />
          <Panel id="timeline" minSize={80}>
            <TimelinePane timeline={timeline} />
          </Panel>
        </Group>
      </Panel>
    </Group>
  );
}
