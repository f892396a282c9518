import type { ReactNode } from 'react';

const WIDTH = 72;
const HEIGHT = 24;
const INSET = 3;

/** Scores in the order in which they were earned, on a scale from 0 to 100. */
export function Trend({ scores }: { scores: number[] }): ReactNode {
  if (scores.length === 0) return <span className="muted">No score</span>;
  const points = scores.map((score, index) => [
    INSET + (WIDTH - 2 * INSET) * (scores.length > 1 ? index / (scores.length - 1) : 1),
    HEIGHT - INSET - ((HEIGHT - 2 * INSET) * score) / 100,
  ]);
  const [x, y] = points.at(-1) ?? [];
  return (
    <span className="row trend" role="img" aria-label={`Scores, oldest first: ${scores.join(', ')}`}>
      <svg width={WIDTH} height={HEIGHT} aria-hidden="true">
        <polyline points={points.join(' ')} />
        <circle cx={x} cy={y} r={2.5} />
      </svg>
      {scores.length > 1 ? `${scores[0]} → ${scores.at(-1)}` : scores[0]}
    </span>
  );
}
