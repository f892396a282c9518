import type { ReactNode } from 'react';
import type { EvaluationJob, EvaluationOrder } from '#shared/evaluation.ts';
import { call } from '../app/api.ts';
import { reportError } from '../app/notices.ts';
import { Button } from '../components/button.tsx';
import { ProgressBar } from '../components/progress-bar.tsx';
import { formatCount, formatNumber } from '../format.ts';
import { groupTitle } from './fields.tsx';
import { JobBadge } from './job.tsx';

const BANNER_ACTIONS: Record<EvaluationJob['state'], string> = {
  running: 'Cancel',
  done: 'Show the result',
  cancelled: 'Show how far it got',
  failed: 'Show what went wrong',
};

export function describeOrder({ agents, drills, firstSeed, seeds }: EvaluationOrder): string {
  const range = seeds === 1 ? `seed ${firstSeed}` : `seeds ${firstSeed} to ${firstSeed + seeds - 1}`;
  return `${agents.join(' against ')} · ${groupTitle(drills)} · ${range}`;
}

export function describeProgress({ progress: { done, total } }: EvaluationJob): string {
  return `${formatNumber(done)} of ${formatCount(total, 'episode')}`;
}

export function EvaluationProgress({ job }: { job: EvaluationJob }): ReactNode {
  const { done, total } = job.progress;
  return <ProgressBar label="Evaluation" share={done / total} text={describeProgress(job)} />;
}

export function cancelEvaluation(): void {
  call('evaluation.cancel', {}).catch(reportError);
}

/** Keeps the latest evaluation in reach once its dialog is closed. */
export function EvaluationBanner({ job, onOpen }: { job: EvaluationJob; onOpen(): void }): ReactNode {
  return (
    <section className="card row evaluation-banner" aria-label="Latest evaluation">
      <JobBadge state={job.state} />
      <p className="grow truncate">{describeOrder(job.order)}</p>
      {job.state === 'running' && <EvaluationProgress job={job} />}
      <Button onClick={job.state === 'running' ? cancelEvaluation : onOpen}>{BANNER_ACTIONS[job.state]}</Button>
    </section>
  );
}
