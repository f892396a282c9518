import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CallHealth } from '#shared/panels.ts';
import { isFailing } from '#shared/panels.ts';
import type { Box, MapLayout } from './map-layout.ts';
import { flowText } from './readings.ts';

type Point = [x: number, y: number];

interface Line {
  call: CallHealth;
  /** Pairs of points: a curve crosses each gap between rows, and a straight piece each row. */
  gaps: [from: Point, to: Point][];
}

const ARROW_PX = 4;
const PORT_GAP_PX = 9;
const WIDEST_PX = 4;

/** Calls leave and enter a box side by side, in the order of where they go. */
function portOf(box: Box, other: Box, others: Box[]): number {
  const gap = Math.min(PORT_GAP_PX, box.width / (others.length + 1));
  return box.x + (others.filter(({ x }) => x < other.x).length - (others.length - 1) / 2) * gap;
}

function linesOf({ routes }: MapLayout, calls: CallHealth[]): Line[] {
  const hopsOf = (boxes: Box[]): [Box, Box][] => boxes.slice(1).map((to, index) => [boxes[index] ?? to, to]);
  const hops = routes.flatMap(({ boxes }) => hopsOf(boxes));
  const below = (box: Box): Box[] => hops.filter(([from]) => from === box).map(([, to]) => to);
  const above = (box: Box): Box[] => hops.filter(([, to]) => to === box).map(([from]) => from);
  return routes.flatMap(({ call: [caller, called], boxes }) => {
    const call = calls.find(({ from, to }) => from === caller && to === called);
    const gaps = hopsOf(boxes).map(([from, to]): [Point, Point] => [
      [portOf(from, to, below(from)), from.y + from.height / 2],
      [portOf(to, from, above(to)), to.y - to.height / 2 - (to.width > 0 ? ARROW_PX : 0)],
    ]);
    return call ? [{ call, gaps }] : [];
  });
}

function pathOf({ gaps }: Line): string {
  const curves = gaps.map(([[x1, y1], [x2, y2]]) => {
    const middle = (y1 + y2) / 2;
    return `${x1} ${y1}C${x1} ${middle} ${x2} ${middle} ${x2} ${y2}`;
  });
  return `M${curves.join('L')}`;
}

const nameOf = ({ from, to }: CallHealth): string => `${from} to ${to}`;
const endOf = ({ gaps }: Line): Point => gaps.at(-1)?.[1] ?? [0, 0];

interface CallLinesProps {
  layout: MapLayout;
  calls: CallHealth[];
  /** The service whose calls stand out and show their figures. */
  lit: string | null;
}

/** The figures sit on the edge of the other service's box, where those of two calls cannot collide. */
function Figures({ call, layout, lit }: Omit<CallLinesProps, 'calls'> & { call: CallHealth }): ReactNode {
  const isOutgoing = call.from === lit;
  const box = layout.boxes.get(isOutgoing ? call.to : call.from);
  if (!box) return null;
  const top = box.y + (isOutgoing ? -1 : 1) * (box.height / 2 + 5);
  return (
    <span className={`call-figures ${isFailing(call) ? 'bad' : ''}`} style={{ left: box.x, top }} aria-hidden>
      {isFailing(call) && <X />}
      {flowText(call, '')}
    </span>
  );
}

/** Width shows traffic. A failing call is dashed as well as red. */
export function CallLines({ layout, calls, lit }: CallLinesProps): ReactNode {
  const busiest = Math.max(1, ...calls.map(({ traffic }) => traffic));
  const isLit = ({ from, to }: CallHealth): boolean => from === lit || to === lit;
  const lines = linesOf(layout, calls).sort((a, b) => Number(isFailing(a.call)) - Number(isFailing(b.call)));
  return (
    <>
      <svg
        className="calls"
        role="img"
        aria-label={`${calls.filter(isFailing).length} of ${calls.length} calls failing`}
      >
        {lines.map((line) => {
          const { call } = line;
          const emphasis = isLit(call) ? 'lit' : 'dimmed';
          return (
            <g
              key={nameOf(call)}
              className={`call ${isFailing(call) ? 'failing' : ''} ${lit === null ? '' : emphasis}`}
            >
              <title>{`${nameOf(call)}: ${flowText(call)}`}</title>
              <path className="reach" d={pathOf(line)} />
              <path
                className="line"
                d={pathOf(line)}
                strokeWidth={1 + (WIDEST_PX - 1) * Math.sqrt(call.traffic / busiest)}
              />
              <path className="arrow" d={`M${endOf(line).join(' ')}m-4 -2h8l-4 ${ARROW_PX + 2}z`} />
            </g>
          );
        })}
      </svg>
      {calls.filter(isLit).map((call) => (
        <Figures key={nameOf(call)} {...{ call, layout, lit }} />
      ))}
    </>
  );
}
