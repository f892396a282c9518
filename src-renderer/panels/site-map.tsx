import './site-map.css';
import { Crown, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Frame, type HostHealth, isFailing, type ServiceHealth } from '#shared/panels.ts';
import { describe, flowText, headline, type Selection, STATUSES, withUnit } from './readings.ts';
import { describeLink, lookOfLink, SiteLinks } from './site-links.tsx';
import { localName, rivalLeaders, siteOf, sitesOf, spansOf } from './sites.ts';

/** There is room for `ms` or `%`. A word such as `blocks` is left to the tooltip. */
const LONGEST_UNIT = 3;
/** A gauge with a longer name gets a line of its own. */
const LONGEST_NAME_BESIDE = 8;

interface SiteMapProps extends Selection {
  frame: Frame;
}

function Service({ service, frame, selected, onSelect }: SiteMapProps & { service: ServiceHealth }): ReactNode {
  const { name, status, role } = service;
  const { icon: Icon, tone } = STATUSES[status];
  const [gauge] = service.gauges;
  const reading = gauge && (
    <span className="reading">
      <span className="muted truncate">{gauge.name}</span>
      {withUnit(gauge.value, gauge.unit.length > LONGEST_UNIT ? '' : gauge.unit)}
    </span>
  );
  const isBeside = role === null && (gauge?.name.length ?? 0) <= LONGEST_NAME_BESIDE;
  const hasRival = rivalLeaders(frame.services).flat().includes(service);
  return (
    <button
      type="button"
      className={`site-service ${status}`}
      title={describe(service, frame.calls)}
      aria-pressed={name === selected}
      onClick={() => onSelect(name === selected ? null : name)}
    >
      <span className="visually-hidden">
        {name}, {status}:
      </span>
      <span className="site-line">
        <Icon className={tone} />
        <strong>{localName(service)}</strong>
        {role === 'leader' && (
          <b className={hasRival ? 'leader rival' : 'leader'}>
            <Crown /> <span>leader</span>
          </b>
        )}
        {role !== null && role !== 'leader' && <span className="muted truncate">{role}</span>}
        {role === null && !gauge && <span className={`truncate ${tone}`}>{headline(service)}</span>}
        {isBeside && reading}
      </span>
      {!isBeside && reading}
    </button>
  );
}

/** A host with its services, and any trouble on the link that leads to it within its datacenter. */
function Host({ host, ...map }: SiteMapProps & { host: HostHealth }): ReactNode {
  const { services, hosts, links } = map.frame;
  const isLocal = (name: string): boolean => hosts.some((each) => each.name === name && each.group === host.group);
  const uplink = links.find(({ from, to }) => to === host.name && isLocal(from));
  const trouble = uplink && uplink.status !== 'up' ? lookOfLink(uplink) : null;
  const hosted = services.filter((service) => service.host === host.name);
  return (
    <li className={hosted.length === 0 && !trouble ? 'bare' : undefined}>
      <p title={uplink ? describeLink(uplink) : host.name}>
        <span className="muted truncate">{localName(host)}</span>
        {trouble && (
          <span className={trouble.tone}>
            <trouble.icon /> link {trouble.label}
          </span>
        )}
      </p>
      {hosted.map((service) => (
        <Service key={service.name} service={service} {...map} />
      ))}
    </li>
  );
}

/** The selected service's calls, or else those that fail. */
function Calls({ frame, selected }: SiteMapProps): ReactNode {
  const calls = frame.calls.filter((call) => (selected ? [call.from, call.to].includes(selected) : isFailing(call)));
  if (calls.length === 0) return null;
  return (
    <ul className="site-calls" aria-label="Calls">
      {calls.map((call) => (
        <li key={`${call.from} ${call.to}`} className={isFailing(call) ? 'bad' : 'muted'}>
          {isFailing(call) && <X />}
          {call.from} → {call.to} {flowText(call)}
        </li>
      ))}
    </ul>
  );
}

/** Datacenters side by side, with their hosts and services, under the links that join them. */
export function SiteMap(map: SiteMapProps): ReactNode {
  const { frame } = map;
  const sites = sitesOf(frame);
  const spans = spansOf(frame);
  const servicesOn = ({ name }: HostHealth): number => frame.services.filter(({ host }) => host === name).length;
  const gearFirst = frame.hosts.toSorted((a, b) => Math.sign(servicesOn(a)) - Math.sign(servicesOn(b)));
  return (
    <div className="site-map">
      {rivalLeaders(frame.services).map((rivals) => (
        <p key={rivals[0]?.name} className="rivals">
          <Crown />
          <strong>{rivals.length} leaders:</strong> {rivals.map(({ name }) => name).join(' and ')}
        </p>
      ))}
      {spans.length > 0 && <SiteLinks spans={spans} sites={sites.length} />}
      <div className="sites">
        {sites.map((site) => (
          <ul key={site} className="site" aria-label={site}>
            <li className="bare">
              <strong>{site}</strong>
            </li>
            {gearFirst
              .filter((host) => siteOf(host) === site)
              .map((host) => (
                <Host key={host.name} host={host} {...map} />
              ))}
          </ul>
        ))}
      </div>
      <Calls {...map} />
    </div>
  );
}
