import './panels.css';
import { type ReactNode, useEffect, useState } from 'react';
import { Group, Panel, Separator, useDefaultLayout, useGroupRef } from 'react-resizable-panels';
import { useSettings } from '../app/settings.ts';
import type { Scene } from '../episode/scene.ts';
import { Graphs } from './graphs.tsx';
import { Health } from './health.tsx';
import { TimelinePane } from './timeline-pane.tsx';
import { useSize } from './use-size.ts';

/** The default shares of the panes, in percent. A large fleet's map needs more room. */
const SHARES = {
  small: { terminal: 64, health: 33, graphs: 43 },
  large: { terminal: 58, health: 60, graphs: 29 },
};
/** A chat needs more room than a timeline, and borrows it while it is open. */
const SHARES_WITH_COACH = { health: 25, graphs: 30, timeline: 45 };
const MOST_SERVICES_OF_SMALL = 8;
const NARROWEST_MONITORING_PX = 340;

/** A cell is 0.6 of the font's size wide. The rest is the terminal's margin and scroll bar. */
const widthOf80Columns = (fontSize: number): number => Math.ceil(80 * 0.6 * fontSize) + 30;

function OverLog({ log, children }: { log: ReactNode; children: ReactNode }): ReactNode {
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({ id: 'terminal-over-log' });
  return (
    <Group orientation="vertical" defaultLayout={defaultLayout} onLayoutChanged={onLayoutChanged}>
      <Panel id="shell" className="pane" defaultSize="62%" minSize={160}>
        {children}
      </Panel>
      <Separator aria-label="Resize the log" />
      <Panel id="log" minSize={90}>
        {log}
      </Panel>
    </Group>
  );
}

interface WorkbenchProps {
  scene: Scene;
  /** Goes under the terminal, and takes over the timeline. */
  log?: ReactNode;
  /** A tab beside the timeline, where there is no `log`. */
  coach?: ReactNode;
  children: ReactNode;
}

/** The terminal, given as `children`, with the monitoring panels beside it. */
export function Workbench({ scene, log, coach, children }: WorkbenchProps): ReactNode {
  const { frames, timeline } = scene;
  const frame = frames.at(-1)?.frame;
  const size = frame && (frame.links.length > 0 || frame.services.length > MOST_SERVICES_OF_SMALL) ? 'large' : 'small';
  const shares = SHARES[size];
  const [service, setService] = useState<string | null>(null);
  const across = useDefaultLayout({ id: `workbench-${size}` });
  const down = useDefaultLayout({ id: `monitoring-${size}${log ? '-beside-log' : ''}` });
  const [ref, room] = useSize();
  const wanted = widthOf80Columns(useSettings((settings) => settings.terminalSize));
  const narrowest = Math.max(0, Math.min(wanted, (room?.width ?? 0) - NARROWEST_MONITORING_PX - 1));
  const [wantsCoach, setWantsCoach] = useState(false);
  const showsCoach = wantsCoach && Boolean(coach);
  const monitoring = useGroupRef();
  useEffect(() => {
    if (!showsCoach) return;
    const usual = monitoring.current?.getLayout();
    monitoring.current?.setLayout(SHARES_WITH_COACH);
    return () => void (usual && monitoring.current?.setLayout(usual));
  }, [showsCoach, monitoring]);
  return (
    <Group
      elementRef={ref}
      className="workbench"
      defaultLayout={across.defaultLayout}
      onLayoutChanged={across.onLayoutChanged}
    >
      <Panel id="terminal" className="pane" defaultSize={`${shares.terminal}%`} minSize={narrowest}>
        {log ? <OverLog log={log}>{children}</OverLog> : children}
      </Panel>
      <Separator aria-label="Resize the terminal" />
      <Panel id="monitoring" minSize={NARROWEST_MONITORING_PX}>
        <Group
          groupRef={monitoring}
          orientation="vertical"
          defaultLayout={down.defaultLayout}
          onLayoutChanged={showsCoach ? undefined : down.onLayoutChanged}
        >
          <Panel id="health" defaultSize={`${Math.max(shares.health, log ? 50 : 0)}%`} minSize={100}>
            <Health frame={frame} selected={service} onSelect={setService} />
          </Panel>
          <Separator aria-label="Resize service health" />
          <Panel id="graphs" defaultSize={log ? undefined : `${shares.graphs}%`} minSize={180}>
            <Graphs frames={frames} timeline={timeline} service={service} onClearService={() => setService(null)} />
          </Panel>
          {!log && (
            <>
              <Separator aria-label="Resize the timeline" />
              <Panel id="timeline" minSize={70}>
                <TimelinePane
                  timeline={timeline}
                  isCramped={size === 'large'}
                  coach={coach}
                  showsCoach={showsCoach}
                  onShowCoach={setWantsCoach}
                />
              </Panel>
            </>
          )}
        </Group>
      </Panel>
    </Group>
  );
}
