import { X } from 'lucide-react';
import { type ReactNode, useId, useMemo, useState } from 'react';
import { IconButton } from '../components/button.tsx';
import { Chart, type ChartMark } from '../components/chart.tsx';
import { Select } from '../components/fields.tsx';
import type { Scene } from '../episode/scene.ts';
import { formatClock } from '../format.ts';
import { readingOf, SIGNALS, type Signal } from './signals.ts';
import { framesIn, INCIDENT, SPANS } from './spans.ts';

interface GraphsProps extends Pick<Scene, 'frames' | 'timeline'> {
  /** Null shows what customers see. */
  service: string | null;
  onClearService(): void;
}

interface GraphProps {
  signal: Signal;
  times: number[];
  samples: (Record<Signal, number> | undefined)[];
  marks: ChartMark[];
  cursorKey: string;
  hovered: number | null;
  onHover(index: number | null): void;
}

function Graph({ signal, samples, hovered, ...chart }: GraphProps): ReactNode {
  const { name, ...style } = SIGNALS[signal];
  const values = useMemo(() => samples.map((sample) => (sample ? readingOf(sample, signal) : null)), [samples, signal]);
  const value = values.at(hovered ?? -1) ?? null;
  const peak = values.reduce<number>((highest, each) => Math.max(highest, each ?? 0), 0);
  return (
    <figure className="graph" aria-label={name}>
      <figcaption>
        <span className="muted">{name}</span> <strong>{value === null ? '–' : style.format(value)}</strong>
      </figcaption>
      <Chart
        description={`${name} over time, peaking at ${style.format(peak)}`}
        values={values}
        {...style}
        {...chart}
      />
    </figure>
  );
}

export function Graphs({ frames, timeline, service, onClearService }: GraphsProps): ReactNode {
  const cursorKey = useId();
  const [span, setSpan] = useState(INCIDENT);
  const [hovered, setHovered] = useState<number | null>(null);
  const series = useMemo(() => {
    const shown = framesIn(frames, span);
    return {
      times: shown.map(({ at }) => at),
      samples: shown.map(({ frame }) =>
        service === null ? frame : frame.services.find(({ name }) => name === service),
      ),
    };
  }, [frames, span, service]);
  const marks = useMemo(
    () => timeline.filter(({ kind }) => kind === 'change').map(({ at }): ChartMark => ({ at, colour: '--violet' })),
    [timeline],
  );
  const hoveredAt = hovered === null ? undefined : series.times[hovered];

  return (
    <section className="pane" aria-label="Graphs">
      <div className="pane-header">
        <h2 className="truncate">{service ?? 'What customers see'}</h2>
        {service !== null && <IconButton icon={X} label="Show what customers see" onClick={onClearService} />}
        <span className="grow graphs-note truncate">
          {hoveredAt === undefined ? marks.length > 0 && '▾ your changes' : <time>{formatClock(hoveredAt)}</time>}
        </span>
        <Select label="Time span" value={span} options={SPANS} onChange={setSpan} />
      </div>
      <div className="graphs">
        {(Object.keys(SIGNALS) as Signal[]).map((signal) => (
          <Graph key={signal} {...{ signal, marks, cursorKey, hovered }} {...series} onHover={setHovered} />
        ))}
      </div>
    </section>
  );
}
