import { type ReactNode, useMemo, useState } from 'react';
import { bothOf, type Pair } from '#shared/match.ts';
import { Chart } from '../components/chart.tsx';
import type { Scene } from '../episode/scene.ts';
import { formatClock, formatPercent } from '../format.ts';
import { SIGNALS } from '../panels/signals.ts';
import { errorsOf } from './race.ts';

const NO_MARKS: [] = [];

export function RaceGraph({ names, scenes: [a, b] }: { names: Pair<string>; scenes: Pair<Scene> }): ReactNode {
  const [hovered, setHovered] = useState<number | null>(null);
  const { times, values, rivals } = useMemo(() => {
    const series = errorsOf([a.frames, b.frames]);
    return { ...series, rivals: [{ values: series.values[1], colour: '--warn' as const, dash: [6, 4] }] };
  }, [a.frames, b.frames]);
  const at = times[hovered ?? -1];
  const readings = bothOf(values, (line) =>
    hovered === null ? line.findLast((value) => value !== null) : line[hovered],
  );
  return (
    <figure className="race-graph">
      <figcaption className="row">
        <strong className="grow">Errors that customers see</strong>
        {at !== undefined && <time className="muted">{formatClock(at)}</time>}
        {readings.map((reading, side) => (
          <span key={side} className="row race-key">
            <i className={`side-${side}`} />
            <span className="truncate">{names[side]}</span>
            <strong>{typeof reading === 'number' ? formatPercent(reading) : '–'}</strong>
          </span>
        ))}
      </figcaption>
      <Chart
        description={`The share of requests that fail, over time: a solid line for ${names[0]}, a dashed one for ${names[1]}`}
        times={times}
        values={values[0]}
        rivals={rivals}
        marks={NO_MARKS}
        colour="--teal"
        leastMax={SIGNALS.errors.leastMax}
        format={formatPercent}
        cursorKey="arena"
        onHover={setHovered}
      />
    </figure>
  );
}
