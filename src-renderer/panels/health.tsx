import './health.css';
import * as Tabs from '@radix-ui/react-tabs';
import { Maximize2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Frame } from '#shared/panels.ts';
import { IconButton } from '../components/button.tsx';
import { Modal } from '../components/modal.tsx';
import { Alerts } from './alerts.tsx';
import { Hosts } from './hosts.tsx';
import { type Selection, STATUSES } from './readings.ts';
import { ServiceMap } from './service-map.tsx';
import { SiteMap } from './site-map.tsx';

const SERVICE_KEY =
  'Calls run downwards. A thicker line carries more requests, and a dashed one is failing. Point at a service, or tab to it, for the figures.';
const SITE_KEY =
  'Each link shows its load against its capacity, and its latency. A dashed one is down. Point at one for its hosts.';

function Tally({ services }: Pick<Frame, 'services'>): ReactNode {
  return (['down', 'degraded'] as const).map((status) => {
    const { icon: Icon, tone } = STATUSES[status];
    const count = services.filter((service) => service.status === status).length;
    return (
      count > 0 && (
        <span key={status} className={`tally ${tone}`}>
          <Icon /> {count} <span>{status}</span>
        </span>
      )
    );
  });
}

export function Health({ frame, ...selection }: Selection & { frame: Frame | undefined }): ReactNode {
  const [isEnlarged, setEnlarged] = useState(false);
  const { services = [], hosts = [], alerts = [], links = [] } = frame ?? {};
  const [FleetMap, key] = links.length > 0 ? [SiteMap, SITE_KEY] : [ServiceMap, SERVICE_KEY];
  const map = frame && <FleetMap frame={frame} {...selection} />;
  return (
    <Tabs.Root className="pane health" defaultValue="map">
      <div className="pane-header">
        <Tabs.List className="tabs grow" aria-label="Service health">
          <Tabs.Trigger value="map">Map</Tabs.Trigger>
          <Tabs.Trigger value="hosts">Hosts</Tabs.Trigger>
          <Tabs.Trigger value="alerts">
            Alerts {alerts.length > 0 && <span className="count">{alerts.length}</span>}
          </Tabs.Trigger>
        </Tabs.List>
        <Tally services={services} />
        <IconButton icon={Maximize2} label="Enlarge the map" onClick={() => setEnlarged(true)} />
      </div>
      <Tabs.Content className="pane-body map" value="map">
        {map}
      </Tabs.Content>
      <Tabs.Content className="pane-body" value="hosts">
        <Hosts hosts={hosts} />
      </Tabs.Content>
      <Tabs.Content className="pane-body" value="alerts">
        <Alerts alerts={alerts} />
      </Tabs.Content>
      {isEnlarged && (
        <Modal title="Map" description={key} onClose={() => setEnlarged(false)}>
          <div className="enlarged-map">{map}</div>
        </Modal>
      )}
    </Tabs.Root>
  );
}
