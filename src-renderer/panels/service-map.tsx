import { CircleCheck, CircleX, TriangleAlert } from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import type { ServiceHealth } from '#shared/panels.ts';
import type { Look } from '../components/badge.tsx';
import { formatLatency, formatPercent } from '../format.ts';
import { layOutMap, type Spot } from './map-layout.ts';

const STATUSES: Record<ServiceHealth['status'], Look> = {
  healthy: { label: 'healthy', icon: CircleCheck, tone: 'good' },
  degraded: { label: 'degraded', icon: TriangleAlert, tone: 'warn' },
  down: { label: 'down', icon: CircleX, tone: 'bad' },
};

const ROW_PX = 48;
const NARROWEST_COLUMN_PX = 110;
/** The share of a column that its box takes. The rest is for the lines. */
const BOX = 0.84;

interface Selection {
  selected: string | null;
  onSelect(name: string | null): void;
}

interface ServiceProps extends Selection {
  service: ServiceHealth;
  style?: CSSProperties;
}

function headline({ status, errors, traffic, p95Ms }: ServiceHealth): string | null {
  if (status === 'down' || traffic === 0) return null;
  return errors >= 0.01 ? `${formatPercent(errors)} errors` : formatLatency(p95Ms);
}

function Service({ service, selected, onSelect, style }: ServiceProps): ReactNode {
  const { name, host, status, needs } = service;
  const { icon: Icon, tone } = STATUSES[status];
  const reading = headline(service);
  return (
    <button
      type="button"
      className={`service ${status}`}
      style={style}
      aria-pressed={name === selected}
      title={`${name} on ${host}${needs.length > 0 ? `, calls ${needs.join(', ')}` : ''}`}
      onClick={() => onSelect(name === selected ? null : name)}
    >
      <strong className="truncate">{name}</strong>
      <span className={tone}>
        <Icon />
        <span className="truncate">{reading ?? status}</span>
        {reading && <span className="visually-hidden">, {status}</span>}
      </span>
    </button>
  );
}

function curve(from: Spot, to: Spot): string {
  const [x1, y1, x2, y2] = [from.column + BOX, from.row + 0.5, to.column, to.row + 0.5];
  const middle = (x1 + x2) / 2;
  return `M${x1} ${y1}C${middle} ${y1} ${middle} ${y2} ${x2} ${y2}`;
}

export function ServiceMap({ services, ...selection }: Selection & { services: ServiceHealth[] }): ReactNode {
  const { spots, edges, columns, rows } = layOutMap(services);
  const span = columns - 1 + BOX;
  const place = ({ column, row }: Spot): CSSProperties => ({
    left: `${(column / span) * 100}%`,
    top: (row + 0.5) * ROW_PX,
    width: `${(BOX / span) * 100}%`,
  });

  return (
    <div className="service-map">
      {rows > 0 && (
        <div className="service-graph" style={{ height: rows * ROW_PX, minWidth: span * NARROWEST_COLUMN_PX }}>
          <svg viewBox={`0 0 ${span} ${rows}`} preserveAspectRatio="none" aria-hidden="true">
            {edges.map(({ name, from, to }) => (
              <path key={name} d={curve(from, to)} />
            ))}
          </svg>
          {services.map((service) => {
            const spot = spots.get(service.name);
            return spot && <Service key={service.name} service={service} style={place(spot)} {...selection} />;
          })}
        </div>
      )}
      <div className="service-others">
        {services
          .filter(({ name }) => !spots.has(name))
          .map((service) => (
            <Service key={service.name} service={service} {...selection} />
          ))}
      </div>
    </div>
  );
}
