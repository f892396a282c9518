import { type ReactNode, useMemo, useState } from 'react';
import { Chart, type ChartMark } from '../components/chart.tsx';
import type { Scene } from '../episode/scene.ts';
import { formatClock, formatPercent } from '../format.ts';
import { SIGNALS } from '../panels/signals.ts';
import { EFFECTS } from './effects.ts';
import type { ReviewedStep } from './review.tsx';
import { Section } from './section.tsx';

/** How much of the time before the page is shown, as a share of the time after it. The player's part is the point. */
const LEAD_IN = 0.15;

function markOf({ step, startedAt, review }: ReviewedStep): ChartMark {
  return { at: startedAt, label: String(step), colour: `--${EFFECTS[review?.effect ?? 'none'].tone}` };
}

export function ErrorGraph({ scene, steps }: { scene: Scene; steps: ReviewedStep[] }): ReactNode {
  const [hovered, setHovered] = useState<number | null>(null);
  const series = useMemo(() => {
    const first = scene.frames.findLastIndex(({ at }) => at <= -scene.at * LEAD_IN);
    const frames = scene.frames.slice(Math.max(0, first));
    // The last steps may come after the last frame, so the axis runs on to the end.
    const end = scene.at > (frames.at(-1)?.at ?? 0) ? [scene.at] : [];
    return {
      times: [...frames.map(({ at }) => at), ...end],
      values: [...frames.map(({ frame }) => frame.errors), ...end.map(() => null)],
      marks: steps.map(markOf),
    };
  }, [scene, steps]);
  const at = series.times[hovered ?? -1];
  const errors = series.values[hovered ?? -1];
  const step = steps.findLast(({ startedAt }) => at !== undefined && startedAt <= at);
  const reading = at !== undefined && typeof errors === 'number' && (
    <>
      {formatPercent(errors)} at {formatClock(at)}
      {step && `, after step ${step.step}: ${step.command}`}
    </>
  );
  const { name: _name, read: _read, ...style } = SIGNALS.errors;

  return (
    <Section title="Errors that customers saw" aside={reading || 'The numbers are the steps'}>
      <div className="error-graph">
        <Chart
          description="The share of requests that failed, over time, with the steps marked"
          cursorKey="debrief"
          onHover={setHovered}
          {...style}
          {...series}
        />
      </div>
    </Section>
  );
}
