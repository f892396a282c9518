import * as Tabs from '@radix-ui/react-tabs';
import { Siren, Ticket } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Alert, Frame, HostHealth } from '#shared/panels.ts';
import { Badge, type Look, type Tone } from '../components/badge.tsx';
import { Meter } from '../components/meter.tsx';
import { formatClock, formatPercent } from '../format.ts';
import { ServiceMap } from './service-map.tsx';

const SEVERITIES: Record<Alert['severity'], Look> = {
  page: { label: 'Page', icon: Siren, tone: 'bad' },
  ticket: { label: 'Ticket', icon: Ticket, tone: 'warn' },
};

function toneOfUse(share: number): Tone {
  if (share >= 0.95) return 'bad';
  return share >= 0.8 ? 'warn' : 'accent';
}

function Host({ host }: { host: HostHealth }): ReactNode {
  const disks = host.disks.map(({ mount, used }) => [`Disk ${mount}`, used] as const);
  return (
    <li className="host">
      <strong>{host.name}</strong>
      {[['CPU', host.cpu] as const, ['Memory', host.memory] as const, ...disks].map(([label, share]) => (
        <div key={label}>
          <span className="muted truncate" title={label}>
            {label}
          </span>
          <Meter share={share} tone={toneOfUse(share)} />
          <span>{formatPercent(share)}</span>
        </div>
      ))}
    </li>
  );
}

function Alerts({ alerts }: { alerts: Alert[] }): ReactNode {
  if (alerts.length === 0) return <p className="muted">No alert is firing. Earlier ones are in the timeline.</p>;
  return (
    <ul className="stack">
      {alerts.map(({ name, summary, severity, since }) => (
        <li key={name + summary}>
          <div className="row">
            <Badge {...SEVERITIES[severity]} />
            <strong className="grow truncate">{name}</strong>
            <time className="muted">since {formatClock(since)}</time>
          </div>
          <p className="muted">{summary}</p>
        </li>
      ))}
    </ul>
  );
}

interface HealthProps {
  frame: Frame | undefined;
  selected: string | null;
  onSelect(name: string | null): void;
}

export function Health({ frame, selected, onSelect }: HealthProps): ReactNode {
  const { services = [], hosts = [], alerts = [] } = frame ?? {};
  return (
    <Tabs.Root className="pane" defaultValue="map">
      <div className="pane-header">
        <Tabs.List className="tabs" aria-label="Service health">
          <Tabs.Trigger value="map">Map</Tabs.Trigger>
          <Tabs.Trigger value="hosts">Hosts</Tabs.Trigger>
          <Tabs.Trigger value="alerts">
            Alerts {alerts.length > 0 && <span className="count">{alerts.length}</span>}
          </Tabs.Trigger>
        </Tabs.List>
      </div>
      <Tabs.Content className="pane-body" value="map">
        <ServiceMap services={services} selected={selected} onSelect={onSelect} />
      </Tabs.Content>
      <Tabs.Content className="pane-body" value="hosts">
        <ul className="stack">
          {hosts.map((host) => (
            <Host key={host.name} host={host} />
          ))}
        </ul>
      </Tabs.Content>
      <Tabs.Content className="pane-body" value="alerts">
        <Alerts alerts={alerts} />
      </Tabs.Content>
    </Tabs.Root>
  );
}
