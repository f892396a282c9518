import { X } from 'lucide-react';
import { type ReactNode, useId, useMemo, useState } from 'react';
import { IconButton } from '../components/button.tsx';
import { Chart, type ChartMark } from '../components/chart.tsx';
import { Select } from '../components/fields.tsx';
import type { Scene } from '../episode/scene.ts';
import { formatClock } from '../format.ts';
import { type Sample, type Signal, signalsOf } from './signals.ts';
import { framesIn, INCIDENT, SPANS } from './spans.ts';

interface GraphsProps extends Pick<Scene, 'frames' | 'timeline'> {
  /** Null shows what customers see. */
  service: string | null;
  onClearService(): void;
}

interface GraphProps {
  signal: Signal;
  times: number[];
  samples: (Sample | undefined)[];
  marks: ChartMark[];
  cursorKey: string;
  hovered: number | null;
  onHover(index: number | null): void;
}

function Graph({ signal, samples, hovered, ...chart }: GraphProps): ReactNode {
  const { name, read, unit = '', ...style } = signal;
  const values = useMemo(() => samples.map((sample) => (sample ? read(sample) : null)), [samples, read]);
  const value = values.at(hovered ?? -1) ?? null;
  const peak = values.reduce<number>((highest, each) => Math.max(highest, each ?? 0), 0);
  return (
    <figure className="graph" aria-label={name}>
      <figcaption>
        <span className="muted truncate" title={name}>
          {name}
        </span>{' '}
        <strong>{value === null ? '–' : style.format(value) + unit}</strong>
      </figcaption>
      <Chart
        description={`${name} over time, peaking at ${style.format(peak)}${unit}`}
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
  const { signals, ...series } = useMemo(() => {
    const shown = framesIn(frames, span);
    const samples = shown.map(({ frame }) =>
      service === null ? frame : frame.services.find(({ name }) => name === service),
    );
    return { times: shown.map(({ at }) => at), samples, signals: signalsOf(samples) };
  }, [frames, span, service]);
  const marks = useMemo(
    () => timeline.filter(({ kind }) => kind === 'change').map(({ at }): ChartMark => ({ at, colour: '--violet' })),
    [timeline],
  );
  const subject = frames.at(-1)?.frame.services.find(({ name }) => name === service);
  const hoveredAt = hovered === null ? undefined : series.times[hovered];

  return (
    <section className="pane" aria-label="Graphs">
      <div className="pane-header">
        <h2 className="truncate">{service ?? 'What customers see'}</h2>
        {subject && (
          <span className="muted truncate graphs-subject">
            {[subject.role, subject.host, subject.group].filter(Boolean).join(' · ')}
          </span>
        )}
        {service !== null && <IconButton icon={X} label="Show what customers see" onClick={onClearService} />}
        <span className="grow graphs-note truncate">
          {hoveredAt === undefined ? marks.length > 0 && '▾ changes' : <time>{formatClock(hoveredAt)}</time>}
        </span>
        <Select label="Time span" value={span} options={SPANS} onChange={setSpan} />
      </div>
      <div className="graphs">
        {signals.map((signal) => (
          <Graph key={signal.name} {...{ signal, marks, cursorKey, hovered }} {...series} onHover={setHovered} />
        ))}
      </div>
    </section>
  );
}
