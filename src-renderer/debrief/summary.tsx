import type { ReactNode } from 'react';
import type { EndReason, Scorecard } from '#shared/scorecard.ts';
import { Badge, OUTCOMES } from '../components/badge.tsx';
import { Prose } from '../components/prose.tsx';
import { formatClock, formatNumber } from '../format.ts';

const ENDINGS: Record<EndReason, string> = {
  resolved: 'Declared resolved',
  'gave-up': 'Ended early for the solution',
  'step-limit': 'The drill reached its limit of commands',
  'time-limit': 'The drill reached its time limit',
  'agent-error': 'The agent could not go on',
  'engine-error': 'The simulator failed, through no fault of yours',
};

/** An unscored run may be the endpoint's doing, and so is not laid at the agent's door. */
const endingOf = ({ endReason, outcome }: Scorecard): string =>
  endReason === 'agent-error' && outcome === 'unscored' ? 'The run was cut short' : ENDINGS[endReason];

function ScoreRing({ score, outcome }: Scorecard): ReactNode {
  return (
    <div className="score-ring" role="img" aria-label={score === null ? 'No score' : `Score: ${score} out of 100`}>
      <svg viewBox="0 0 100 100" className={OUTCOMES[outcome].tone} aria-hidden="true">
        <circle cx="50" cy="50" r="45" />
        <circle cx="50" cy="50" r="45" pathLength={100} strokeDasharray={`${score ?? 0} 100`} />
      </svg>
      <strong>{score ?? '–'}</strong>
      <span className="muted">of 100</span>
    </div>
  );
}

interface SummaryProps {
  scorecard: Scorecard;
  endedAt: number;
  /** The instructor's. */
  mark?: number | null;
}

export function Summary({ scorecard, endedAt, mark = null }: SummaryProps): ReactNode {
  const { outcome, verdict, mitigatedAt, fixedAt, failedRequests, hints } = scorecard;
  const time = (at: number | null): string => (at === null ? '–' : formatClock(at));
  const figures = [
    ...(mark === null ? [] : [['Instructor’s mark', `${mark} of 100`]]),
    ['Time to mitigate', time(mitigatedAt)],
    ['Time to fix', time(fixedAt)],
    ['Failed requests', formatNumber(failedRequests)],
    ['Hints', String(hints.length)],
  ];
  return (
    <section className="card summary" aria-label="Outcome">
      <ScoreRing {...scorecard} />
      <div className="stack grow">
        <div className="row">
          <Badge {...OUTCOMES[outcome]} />
          <span className="muted">
            {endingOf(scorecard)} at T+{formatClock(endedAt)}.
          </span>
        </div>
        <p className="verdict">
          <Prose text={verdict} />
        </p>
        <dl className="figures">
          {figures.map(([name, value]) => (
            <div key={name}>
              <dt className="muted">{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      </div>
    </section>
  );
}
