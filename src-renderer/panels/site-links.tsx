import { CircleCheck, CircleX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { LinkHealth } from '#shared/panels.ts';
import type { Look } from '../components/badge.tsx';
import { Meter } from '../components/meter.tsx';
import { formatCompact, formatLatency } from '../format.ts';
import type { Span } from './sites.ts';

export const LINK_STATUSES: Record<LinkHealth['status'], Look> = {
  up: { label: 'up', icon: CircleCheck, tone: 'accent' },
  congested: { label: 'congested', icon: TriangleAlert, tone: 'warn' },
  down: { label: 'down', icon: CircleX, tone: 'bad' },
};

const LANE_PX = 22;
/** How far the outermost datacenters' cables are from the sides, in percent. */
const INSET = 2;

function loadText({ used, capacity }: LinkHealth): string {
  const [divisor, unit] = capacity >= 1000 ? [1000, 'Gb/s'] : [1, 'Mb/s'];
  return `${formatCompact(used / divisor)}/${formatCompact(capacity / divisor)} ${unit}`;
}

export function describeLink(link: LinkHealth): string {
  const figures = link.status === 'down' ? '' : `, ${loadText(link)}, ${formatLatency(link.latencyMs)}`;
  return `${link.device}, ${link.from} to ${link.to}: ${link.status}${figures}`;
}

/** The links between datacenters, as brackets over their boxes. The top of each is a bar of its load. */
export function SiteLinks({ spans, sites }: { spans: Span[]; sites: number }): ReactNode {
  const lanes = Math.max(0, ...spans.map(({ lane }) => lane + 1));
  const xOf = (site: number): number => INSET + (site * (100 - 2 * INSET)) / (sites - 1);
  return (
    <ul className="site-links" aria-label="Links between datacenters" style={{ height: lanes * LANE_PX + 6 }}>
      {spans.map(({ link, left, right, lane }) => {
        const { icon: Icon, tone } = LINK_STATUSES[link.status];
        const style = { left: `${xOf(left)}%`, right: `${100 - xOf(right)}%`, height: lane * LANE_PX + 10 };
        return (
          <li key={link.from + link.device} className={link.status} style={style}>
            <p title={describeLink(link)}>
              <span className="visually-hidden">{describeLink(link)}</span>
              <span aria-hidden>
                {link.status !== 'up' && <Icon className={tone} />}
                <strong className="truncate">{link.device}</strong>
                {link.status !== 'up' && <b className={tone}>{link.status}</b>}
                {link.status !== 'down' && (
                  <span className="muted">
                    {loadText(link)} · {formatLatency(link.latencyMs)}
                  </span>
                )}
              </span>
            </p>
            {link.status !== 'down' && <Meter share={link.used / link.capacity} tone={tone} />}
          </li>
        );
      })}
    </ul>
  );
}
