import './service-map.css';
import { type ComponentProps, type CSSProperties, type ReactNode, useState } from 'react';
import type { CallHealth, Frame, Gauge, ServiceHealth } from '#shared/panels.ts';
import { formatCompact } from '../format.ts';
import { CallLines } from './call-lines.tsx';
import { type Box, type Call, fitMap, type MapPlan, planMap } from './map-layout.ts';
import { describe, headline, type Selection, STATUSES } from './readings.ts';
import { type Size, useSize } from './use-size.ts';

const LINE_PX = 13;
const PADDING_PX = 6;
const NARROWEST_PX = 64;
/** In less room than this, gauges are left to the tooltips and the graphs. */
const WIDTH_FOR_GAUGES_PX = 410;
/** A map that does not fit shrinks this far, and then scrolls. */
const LEAST_ZOOM = 0.85;
const MOST_ZOOM = 1.3;
const ROOMY: Size = { width: 640, height: 440 };

/** Planning takes a noticeable moment, and there are only a few fleets. */
const plans = new Map<string, MapPlan>();

function planFor(calls: CallHealth[]): MapPlan {
  const pairs = calls.map(({ from, to }): Call => [from, to]);
  const key = pairs.join(' ');
  const plan = plans.get(key) ?? planMap(pairs);
  plans.set(key, plan);
  return plan;
}

/** Roughly what its text takes. The box does not follow its figures, or the map would never stand still. */
function sizeOf(name: string, gauge: Gauge | undefined): Size {
  const width = Math.max(NARROWEST_PX, name.length * 6 + 14, gauge ? gauge.name.length * 5 + 34 : 0);
  return { width, height: (gauge ? 3 : 2) * LINE_PX + PADDING_PX };
}

const place = ({ x, y, width, height }: Box): CSSProperties => ({
  left: x - width / 2,
  top: y - height / 2,
  width,
  height,
});

interface ServiceProps extends ComponentProps<'button'> {
  service: ServiceHealth;
  gauge: Gauge | undefined;
}

function Service({ service, gauge, ...button }: ServiceProps): ReactNode {
  const { name, status } = service;
  const { icon: Icon, tone } = STATUSES[status];
  const reading = headline(service);
  return (
    <button type="button" className={`service ${status}`} {...button}>
      <strong>{name}</strong>
      <span className={tone}>
        <Icon />
        {reading}
        {reading !== status && <span className="visually-hidden">, {status}</span>}
      </span>
      {gauge && (
        <span className="muted">
          {gauge.name} <b>{formatCompact(gauge.value) + (gauge.unit === '%' ? '%' : '')}</b>
        </span>
      )}
    </button>
  );
}

/** Services in rows, each below those that call it. */
export function ServiceMap({
  frame: { services, calls },
  selected,
  onSelect,
}: Selection & { frame: Frame }): ReactNode {
  const [ref, room] = useSize();
  const [hovered, setHovered] = useState<string | null>(null);
  const [focused, setFocused] = useState<string | null>(null);
  const linked = new Set(calls.flatMap(({ from, to }) => [from, to]));
  const byName = new Map(services.map((service) => [service.name, service]));
  const gaugeOf = (name: string): Gauge | undefined =>
    room && room.width >= WIDTH_FOR_GAUGES_PX ? byName.get(name)?.gauges[0] : undefined;

  function button(service: ServiceHealth, box?: Box): ReactNode {
    const { name } = service;
    return (
      <Service
        key={name}
        service={service}
        gauge={gaugeOf(name)}
        style={box && place(box)}
        title={describe(service, calls)}
        aria-pressed={name === selected}
        onClick={() => onSelect(name === selected ? null : name)}
        onPointerEnter={() => setHovered(name)}
        onPointerLeave={() => setHovered(null)}
        onFocus={({ target }) => setFocused(target.matches(':focus-visible') ? name : null)}
        onBlur={() => setFocused(null)}
      />
    );
  }

  function graph({ width, height }: Size): ReactNode {
    const grown = Math.max(1, Math.min(MOST_ZOOM, width / ROOMY.width, height / ROOMY.height));
    const layout = fitMap(planFor(calls), { width: width / grown, height: height / grown }, (name) =>
      sizeOf(name, gaugeOf(name)),
    );
    const zoom = Math.max(LEAST_ZOOM, Math.min(grown, width / layout.width, height / layout.height));
    const inReadingOrder = [...layout.boxes].flatMap(([name, box]) => {
      const service = byName.get(name);
      return service ? [button(service, box)] : [];
    });
    const lit = [hovered, focused, selected].find((name) => name !== null && linked.has(name)) ?? null;
    return (
      <div className="service-graph" style={{ width: layout.width, height: layout.height, zoom }}>
        <CallLines layout={layout} calls={calls} lit={lit} />
        {inReadingOrder}
      </div>
    );
  }

  const others = services.filter(({ name }) => !linked.has(name));
  return (
    <div className="service-map">
      <div ref={ref} className="service-room">
        {room && calls.length > 0 && graph(room)}
      </div>
      {others.length > 0 && <div className="service-others">{others.map((service) => button(service))}</div>}
    </div>
  );
}
