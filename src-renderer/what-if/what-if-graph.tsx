import { type ReactNode, useMemo, useState } from 'react';
import type { Step } from '#shared/events.ts';
import { type ComputedWhatIf, type StepWhatIf, timesOf, WHAT_IF_VERDICTS } from '#shared/what-if.ts';
import { Chart, type ChartMark, type Rival } from '../components/chart.tsx';
import { formatClock, formatNumber, formatPercent } from '../format.ts';
import { SIGNALS } from '../panels/signals.ts';

interface Run extends Omit<Rival, 'values'> {
  name: string;
  curve: ComputedWhatIf['idle'] | null;
}

interface GraphProps {
  whatIf: ComputedWhatIf;
  steps: ReadonlyMap<number, Step>;
  leftOut: StepWhatIf | undefined;
}

function Key({ run: { name, colour, dash, curve }, point }: { run: Run; point: number | null }): ReactNode {
  if (!curve) return null;
  return (
    <li>
      <svg viewBox="0 0 24 8" aria-hidden>
        <path d="M0 4H24" stroke={`var(${colour})`} strokeDasharray={dash.join(' ')} />
      </svg>
      <span className="muted">{name}</span>
      <strong>{point === null ? formatNumber(curve.failedRequests) : formatPercent(curve.errors[point] ?? 0)}</strong>
    </li>
  );
}

export function WhatIfGraph({ whatIf, steps, leftOut }: GraphProps): ReactNode {
  const [hovered, setHovered] = useState<number | null>(null);
  const { runs, ...series } = useMemo(() => {
    const times = timesOf(whatIf);
    const others: Run[] = [
      { name: 'Doing nothing', colour: '--muted', dash: [2, 4], curve: whatIf.idle },
      { name: 'The reference', colour: '--good', dash: [8, 5], curve: whatIf.reference },
      {
        name: `Without step ${leftOut?.step}`,
        colour: '--violet',
        dash: [12, 3, 2, 3],
        curve: leftOut?.without ?? null,
      },
    ];
    const own: Run = { name: 'This run', colour: SIGNALS.errors.colour, dash: [], curve: whatIf.player };
    const marks = whatIf.steps
      .filter(({ step, verdict }) => verdict !== 'none' || step === leftOut?.step)
      .map(
        ({ step, verdict }): ChartMark => ({
          at: steps.get(step)?.startedAt ?? 0,
          label: String(step),
          colour: `--${WHAT_IF_VERDICTS[verdict].tone}`,
        }),
      );
    const rivals = others.map(({ colour, dash, curve }) => ({
      colour,
      dash,
      values: curve?.errors ?? times.map(() => null),
    }));
    return { runs: [own, ...others], times, values: whatIf.player.errors, rivals, marks };
  }, [whatIf, steps, leftOut]);
  const { name: _name, read: _read, ...style } = SIGNALS.errors;
  const at = series.times[hovered ?? -1];

  return (
    <div>
      <ul className="what-if-keys">
        <li className="muted">
          {at === undefined ? `Failed requests by ${formatClock(whatIf.untilMs)}` : `Errors at ${formatClock(at)}`}
        </li>
        {runs.map((run) => (
          <Key key={run.colour} run={run} point={at === undefined ? null : hovered} />
        ))}
      </ul>
      <div className="error-graph">
        <Chart
          description="The share of requests that failed in this run, with nothing done, and with the reference solution"
          cursorKey="what-if"
          onHover={setHovered}
          {...style}
          {...series}
        />
      </div>
    </div>
  );
}
