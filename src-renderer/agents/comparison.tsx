import type { ReactNode } from 'react';
import type { Comparison } from '#shared/evaluation.ts';
import { formatCount, formatNumber } from '../format.ts';
import { Interval } from './interval.tsx';

/** The scale grows in steps of this many points. */
const SCALE_STEP = 25;

const signed = (points: number): string => `${points < 0 ? '−' : '+'}${Math.abs(points).toFixed(1)}`;

function verdictOf(agent: string, rival: string, { interval, ties, pairs }: Comparison): string {
  if (!interval) return 'Too few episodes were scored for both to compare them';
  if (ties === pairs) return 'They scored the same in every episode';
  if (interval[0] > 0) return `${agent} scores higher than ${rival}`;
  if (interval[1] < 0) return `${rival} scores higher than ${agent}`;
  return 'These episodes do not tell them apart';
}

export function PairedComparison({
  agent,
  rival,
  comparison,
}: {
  agent: string;
  rival: string;
  comparison: Comparison;
}): ReactNode {
  const { pairs, wins, losses, ties, meanDifference, interval } = comparison;
  const reach = SCALE_STEP * (1 + Math.floor(Math.max(...(interval ?? [0]).map(Math.abs)) / SCALE_STEP));
  return (
    <section className="card paired" aria-label="Comparison">
      <div>
        <h3>{verdictOf(agent, rival, comparison)}</h3>
        <p className="muted">
          On the same {formatCount(pairs, 'episode')}, {agent} won {formatNumber(wins)}, lost {formatNumber(losses)} and
          tied {formatNumber(ties)}.
        </p>
      </div>
      {meanDifference !== null && interval && (
        <figure>
          <figcaption>
            <strong>{signed(meanDifference)} points</strong>{' '}
            <span className="muted">an episode (95% interval {interval.map(signed).join(' to ')})</span>
          </figcaption>
          <Interval value={meanDifference} interval={interval} scale={[-reach, reach]} />
          <div className="paired-scale muted" aria-hidden>
            <span className="truncate">
              {rival} by {reach}
            </span>
            <span>even</span>
            <span className="truncate">
              {agent} by {reach}
            </span>
          </div>
        </figure>
      )}
    </section>
  );
}
