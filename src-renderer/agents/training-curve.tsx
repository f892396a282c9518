import { type ReactNode, useMemo, useState } from 'react';
import type { CurvePoint } from '#shared/training.ts';
import { Chart, type ChartMark } from '../components/chart.tsx';
import { formatClock, formatCount, formatPercent } from '../format.ts';

const NO_MARKS: ChartMark[] = [];
const MEASURES = [
  { name: 'Solve rate', key: 'solveRate', colour: '--good', leastMax: 1, format: formatPercent },
  {
    name: 'Mean reward',
    key: 'meanReward',
    colour: '--accent',
    leastMax: 0.5,
    format: (reward: number) => reward.toFixed(2),
  },
] as const;

/** The time axis is as long as the whole training from the start, so that the curve grows into it. */
export function TrainingCurve({ curve, plannedMs }: { curve: readonly CurvePoint[]; plannedMs: number }): ReactNode {
  const [hovered, setHovered] = useState<number | null>(null);
  const { times, points } = useMemo(() => {
    const measured = curve.map(({ seconds }) => seconds * 1000);
    return { times: [0, ...measured, Math.max(plannedMs, ...measured)], points: [undefined, ...curve, undefined] };
  }, [curve, plannedMs]);
  const shown = points[hovered ?? -1] ?? curve.at(-1);

  return (
    <div className="training-curves">
      {MEASURES.map(({ name, key, ...style }) => (
        <figure key={key} aria-label={name}>
          <figcaption className="row">
            <span className="muted">{name}</span>
            <strong className="grow">{shown?.[key] === undefined ? '–' : style.format(shown[key])}</strong>
            {shown && shown !== curve.at(-1) && <span className="muted">at {formatClock(shown.seconds * 1000)}</span>}
          </figcaption>
          <Chart
            description={`${name} over time, in ${formatCount(curve.length, 'point')}`}
            times={times}
            values={points.map((point) => point?.[key] ?? null)}
            marks={NO_MARKS}
            cursorKey="training"
            onHover={setHovered}
            {...style}
          />
        </figure>
      ))}
    </div>
  );
}
