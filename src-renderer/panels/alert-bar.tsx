import { BellRing, CircleCheck, Ticket } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Alert } from '#shared/panels.ts';
import { Badge, type Look, type Tone } from '../components/badge.tsx';
import { Meter } from '../components/meter.tsx';
import type { Scene } from '../episode/scene.ts';
import { formatClock, formatPercent } from '../format.ts';

export const ALERT_LOOKS: Record<Alert['severity'] | 'quiet', Look> = {
  page: { label: 'Firing', icon: BellRing, tone: 'bad' },
  ticket: { label: 'Ticket', icon: Ticket, tone: 'warn' },
  quiet: { label: 'Quiet', icon: CircleCheck, tone: 'good' },
};

function toneOfBudget(left: number): Tone {
  if (left < 0.2) return 'bad';
  return left < 0.5 ? 'warn' : 'good';
}

export function worstOf(alerts: readonly Alert[]): Alert | undefined {
  return alerts.find(({ severity }) => severity === 'page') ?? alerts[0];
}

export function toneOfHealth(health: number): Tone {
  if (health < 0.5) return 'bad';
  return health < 0.95 ? 'warn' : 'good';
}

/** The worst alert, global health, the error budget and the clock. `children` follow the clock. */
export function AlertBar({ scene, children }: { scene: Scene; children?: ReactNode }): ReactNode {
  const { alerts = [], budget = 1, health = 1 } = scene.frames.at(-1)?.frame ?? {};
  const worst = worstOf(alerts);
  const severity = worst?.severity ?? 'quiet';
  return (
    <div className={`alert-bar severity-${severity}`}>
      <div className="row grow" role="status" aria-label="Alert">
        <Badge {...ALERT_LOOKS[severity]} />
        <strong className="truncate" title={worst?.summary}>
          {worst?.summary ?? 'No alert is firing'}
        </strong>
        {alerts.length > 1 && <span className="muted">+{alerts.length - 1} more</span>}
      </div>
      <div className="row budget" title="The share of services that are healthy, times the share of customers served">
        <span className="muted">Health</span>
        <Meter share={health} tone={toneOfHealth(health)} />
        <strong>{formatPercent(health)}</strong>
      </div>
      <div className="row budget" title="What is left of this month’s error budget">
        <span className="muted">Error budget</span>
        <Meter share={budget} tone={toneOfBudget(budget)} />
        <strong>{formatPercent(budget)}</strong>
      </div>
      <div className="row">
        <time className="clock" role="timer" aria-label="Time since the page">
          T+{formatClock(scene.at)}
        </time>
        {children}
      </div>
    </div>
  );
}
