import { Activity } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Mark } from '../components/badge.tsx';
import { IconButton } from '../components/button.tsx';
import { Meter } from '../components/meter.tsx';
import { Modal } from '../components/modal.tsx';
import type { Scene } from '../episode/scene.ts';
import { formatPercent } from '../format.ts';
import { ALERT_LOOKS, toneOfHealth, worstOf } from '../panels/alert-bar.tsx';
import { Graphs } from '../panels/graphs.tsx';
import { Health } from '../panels/health.tsx';

function Monitoring({ scene: { frames, timeline }, onClose }: { scene: Scene; onClose(): void }): ReactNode {
  const [service, setService] = useState<string | null>(null);
  return (
    <Modal title="Monitoring" description="The panels of this side’s world." onClose={onClose}>
      <div className="side-monitoring">
        <Health frame={frames.at(-1)?.frame} selected={service} onSelect={setService} />
        <Graphs frames={frames} timeline={timeline} service={service} onClearService={() => setService(null)} />
      </div>
    </Modal>
  );
}

/** A side at a glance. While it is `discreet`, it does not tell which alerts that side has cleared or caused. */
export function HealthStrip({ scene, discreet }: { scene: Scene; discreet: boolean }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { alerts = [], health = 1 } = scene.frames.at(-1)?.frame ?? {};
  const worst = worstOf(alerts);
  const progress = scene.scorecard?.outcome === 'solved' ? 1 : scene.progress;
  return (
    <div className="health-strip">
      <div className="row" title="The share of services that are healthy, times the share of customers served">
        <span className="muted">Health</span>
        <Meter share={health} tone={toneOfHealth(health)} />
        <strong>{formatPercent(health)}</strong>
      </div>
      <div className="row" title="Clues found, customers served and causes removed, less harm">
        <span className="muted">Progress</span>
        <Meter share={progress} tone="accent" />
        <strong>{Math.round(progress * 100)}%</strong>
      </div>
      <div className="row strip-alert">
        {discreet ? (
          <span className="muted">Its alerts are hidden</span>
        ) : (
          <>
            <Mark {...ALERT_LOOKS[worst?.severity ?? 'quiet']} />
            <span className="truncate" title={worst?.summary}>
              {worst?.summary ?? 'No alert is firing'}
            </span>
            <span className="muted grow">{alerts.length > 1 && `+${alerts.length - 1} more`}</span>
            <IconButton icon={Activity} label="Open monitoring" onClick={() => setOpen(true)} />
          </>
        )}
      </div>
      {isOpen && <Monitoring scene={scene} onClose={() => setOpen(false)} />}
    </div>
  );
}
