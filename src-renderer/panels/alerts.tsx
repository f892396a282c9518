import { Siren, Ticket } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Alert } from '#shared/panels.ts';
import { Badge, type Look } from '../components/badge.tsx';
import { formatClock } from '../format.ts';

const SEVERITIES: Record<Alert['severity'], Look> = {
  page: { label: 'Page', icon: Siren, tone: 'bad' },
  ticket: { label: 'Ticket', icon: Ticket, tone: 'warn' },
};

/** Pages come first, then the oldest. Alerts of one rule are grouped, and a group folds away. */
export function Alerts({ alerts }: { alerts: Alert[] }): ReactNode {
  if (alerts.length === 0) return <p className="muted">No alert is firing. Earlier ones are in the timeline.</p>;
  const oldestFirst = alerts.toSorted((a, b) => a.since - b.since);
  return (['page', 'ticket'] as const).flatMap((severity) => {
    const rules = Map.groupBy(
      oldestFirst.filter((alert) => alert.severity === severity),
      ({ name }) => name,
    );
    return Array.from(rules, ([name, firing]) => (
      <details key={severity + name} className="alert-group" open>
        <summary>
          <Badge {...SEVERITIES[severity]} />
          <strong className="truncate">{name}</strong>
          {firing.length > 1 && <span className="muted">×{firing.length}</span>}
        </summary>
        <ul>
          {firing.map(({ summary, since }) => (
            <li key={summary} className="row">
              <span className="grow">{summary}</span>
              <time className="muted">since {formatClock(since)}</time>
            </li>
          ))}
        </ul>
      </details>
    ));
  });
}
