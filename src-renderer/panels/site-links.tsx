import { CircleCheck, CirclePause, CircleX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { LinkHealth } from '#shared/panels.ts';
import type { Look } from '../components/badge.tsx';
import { formatCompact, formatLatency } from '../format.ts';
import type { Span } from './sites.ts';

const STATUSES: Record<LinkHealth['status'], Look> = {
  up: { label: 'up', icon: CircleCheck, tone: 'accent' },
  congested: { label: 'congested', icon: TriangleAlert, tone: 'warn' },
  down: { label: 'down', icon: CircleX, tone: 'bad' },
};

const STANDBY: Look = { label: 'standby', icon: CirclePause, tone: 'muted' };

export const lookOfLink = ({ status, isStandby }: LinkHealth): Look =>
  status === 'down' && isStandby ? STANDBY : STATUSES[status];

const LANE_PX = 20;
/** How far the outermost datacenters' cables are from the sides, in percent. */
const INSET = 2;

function loadText({ used, capacity }: LinkHealth): string {
  const [divisor, unit] = capacity >= 1000 ? [1000, 'Gb/s'] : [1, 'Mb/s'];
  return `${formatCompact(used / divisor)}/${formatCompact(capacity / divisor)} ${unit}`;
}

export function describeLink(link: LinkHealth): string {
  const figures = link.status === 'down' ? '' : `, ${loadText(link)}, ${formatLatency(link.latencyMs)}`;
  return `${link.device}, ${link.from} to ${link.to}: ${lookOfLink(link).label}${figures}`;
}

/** It fills from the left with the link's load. */
function LinkLabel({ link }: { link: LinkHealth }): ReactNode {
  const { icon: Icon, label } = lookOfLink(link);
  return (
    <p title={describeLink(link)} aria-hidden>
      <i style={{ width: `${Math.min(1, link.used / link.capacity) * 100}%` }} />
      {link.status !== 'up' && <Icon />}
      <strong className="truncate">{link.device}</strong>
      {link.status !== 'up' && <b>{label}</b>}
      {link.status !== 'down' && (
        <span>
          {loadText(link)} · {formatLatency(link.latencyMs)}
        </span>
      )}
    </p>
  );
}

/** The links between datacenters, as brackets over their boxes. */
export function SiteLinks({ spans, sites }: { spans: Span[]; sites: number }): ReactNode {
  const lanes = Math.max(0, ...spans.map(({ lane }) => lane + 1));
  const xOf = (site: number): number => INSET + (site * (100 - 2 * INSET)) / (sites - 1);
  return (
    <ul className="site-links" aria-label="Links between datacenters" style={{ height: lanes * LANE_PX + 2 }}>
      {spans.map(({ link, left, right, lane }) => {
        const { label, tone } = lookOfLink(link);
        const style = { left: `${xOf(left)}%`, right: `${100 - xOf(right)}%`, height: lane * LANE_PX + 13 };
        return (
          <li key={link.from + link.device} className={`${label} ${tone}`} style={style}>
            <span className="visually-hidden">{describeLink(link)}</span>
            <LinkLabel link={link} />
          </li>
        );
      })}
    </ul>
  );
}
