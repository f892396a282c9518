import 'uplot/dist/uPlot.min.css';
import './chart.css';
import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import UPlot from 'uplot';
import { token, useSettings } from '../app/settings.ts';
import { formatClock } from '../format.ts';

type Colour = `--${string}`;

export interface ChartMark {
  at: number;
  colour: Colour;
  label?: string;
}

/** A further line over the same times. `dash` is the lengths of its strokes and gaps. */
export interface Rival {
  values: (number | null)[];
  colour: Colour;
  dash: number[];
}

interface ChartProps {
  description: string;
  times: number[];
  values: (number | null)[];
  marks: ChartMark[];
  colour: Colour;
  rivals?: Rival[];
  /** The axis reaches at least this high, so that noise on a quiet graph does not look like an incident. */
  leastMax: number;
  format(value: number): string;
  /** Charts with the same key share one cursor. */
  cursorKey: string;
  onHover(index: number | null): void;
}

const TICKS_MS = [5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600].map((seconds) => seconds * 1000);
const LABEL_ROOM = 18;
const MARK_ROOM = 4;

function drawMarks(plot: UPlot, marks: ChartMark[]): void {
  const { ctx, bbox } = plot;
  const unit = devicePixelRatio;
  let labelledUpTo = Number.NEGATIVE_INFINITY;
  let drawnAt = Number.NaN;
  const colours = new Map([...new Set(marks.map(({ colour }) => colour))].map((colour) => [colour, token(colour)]));
  ctx.save();
  ctx.font = `600 ${10 * unit}px ${token('--sans')}`;
  ctx.textAlign = 'center';
  ctx.textBaseline = 'bottom';
  ctx.lineWidth = unit;
  ctx.setLineDash([3 * unit, 3 * unit]);
  for (const { at, colour, label = '▾' } of marks) {
    const x = plot.valToPos(at, 'x', true);
    if (x < bbox.left - unit || x > bbox.left + bbox.width + unit) continue;
    // A long episode has more marks than the chart has room for.
    if (label === '▾' && Math.abs(x - drawnAt) < MARK_ROOM * unit) continue;
    drawnAt = x;
    ctx.strokeStyle = colours.get(colour) ?? '';
    ctx.fillStyle = ctx.strokeStyle;
    ctx.beginPath();
    ctx.moveTo(x, bbox.top);
    ctx.lineTo(x, bbox.top + bbox.height);
    ctx.stroke();
    if (x < labelledUpTo) continue;
    ctx.fillText(label, x, bbox.top);
    labelledUpTo = x + LABEL_ROOM * unit;
  }
  ctx.restore();
}

function dataOf({ times, values, rivals = [] }: Pick<ChartProps, 'times' | 'values' | 'rivals'>): UPlot.AlignedData {
  return [times, values, ...rivals.map((rival) => rival.values)];
}

/** One value makes no line, so it is drawn as a dot. */
const hasLonePoint = ({ data }: UPlot, series: number): boolean =>
  [...(data[series] ?? [])].filter((value) => typeof value === 'number').length === 1;

function optionsFor(props: () => ChartProps): UPlot.Options {
  const { colour, rivals = [], leastMax, format, cursorKey } = props();
  const axis = { stroke: token('--muted'), font: `10px ${token('--sans')}`, ticks: { show: false }, gap: 3 };
  const grid = { stroke: token('--line'), width: 1 };
  return {
    width: 0,
    height: 0,
    padding: [12, 18, 0, 2],
    legend: { show: false },
    cursor: { y: false, sync: { key: cursorKey }, drag: { x: false, y: false } },
    scales: {
      x: { time: false },
      y: { range: (_plot, min, max) => [Math.min(0, min ?? 0), Math.max(leastMax, (max ?? 0) * 1.05)] },
    },
    axes: [
      {
        ...axis,
        grid,
        gap: 7,
        size: 22,
        space: (plot) => Math.max(38, plot.width / 14),
        incrs: TICKS_MS,
        values: (_plot, ticks) => ticks.map(formatClock),
      },
      { ...axis, grid, size: 44, space: 18, values: (_plot, ticks) => ticks.map(format) },
    ],
    series: [
      {},
      { stroke: token(colour), fill: `${token(colour)}22`, width: 1.5, points: { show: hasLonePoint } },
      ...rivals.map((rival) => ({ stroke: token(rival.colour), dash: rival.dash, width: 2, points: { show: false } })),
    ],
    hooks: {
      draw: [(plot) => drawMarks(plot, props().marks)],
      setCursor: [(plot) => props().onHover(plot.cursor.idx ?? null)],
    },
  };
}

/** One signal over simulated time. Its colour, format and axis are fixed for as long as it is mounted. */
export function Chart(props: ChartProps): ReactNode {
  const { description, times, values, rivals, marks } = props;
  const scheme = useSettings((settings) => settings.scheme);
  const box = useRef<HTMLDivElement>(null);
  const plot = useRef<UPlot>(null);
  const latest = useEffectEvent(() => props);

  // The canvas reads its colours anew when the theme changes.
  useEffect(() => {
    const element = box.current;
    if (!element) return;
    const created = new UPlot(optionsFor(latest), dataOf(latest()), element);
    const observer = new ResizeObserver(() =>
      created.setSize({ width: element.clientWidth, height: element.clientHeight }),
    );
    observer.observe(element);
    plot.current = created;
    return () => {
      observer.disconnect();
      created.destroy();
    };
  }, [scheme]);

  // New marks need a redraw too.
  useEffect(() => plot.current?.setData(dataOf({ times, values, rivals })), [times, values, rivals, marks]);

  return <div ref={box} className="chart" role="img" aria-label={description} />;
}
