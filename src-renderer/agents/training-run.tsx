import type { ReactNode } from 'react';
import type { TrainingJob } from '#shared/training.ts';
import { call } from '../app/api.ts';
import { reportError } from '../app/notices.ts';
import { Button } from '../components/button.tsx';
import { Problem } from '../components/problem.tsx';
import { ProgressBar } from '../components/progress-bar.tsx';
import { formatClock, formatCount } from '../format.ts';
import { ALGORITHMS } from './algorithms.ts';
import { groupTitle } from './fields.tsx';
import { JobBadge } from './job.tsx';
import { TrainingCurve } from './training-curve.tsx';

const MINUTE_MS = 60_000;

function noteOn(job: TrainingJob): string {
  if (job.state === 'done')
    return `Saved as “${job.value.name}”. Evaluate it to see how it does on seeds that it has not met.`;
  if (job.state !== 'running') return 'Nothing was saved.';
  return job.progress.length === 0
    ? 'Playing the first round of episodes…'
    : 'Each point sums up the latest episodes, in which it still explores. You can use other screens meanwhile; quitting cancels it.';
}

export function TrainingRun({ job, onTrain }: { job: TrainingJob; onTrain(): void }): ReactNode {
  const { state, order, progress: curve } = job;
  const { done = 0, episodes = 0, steps = 0, seconds = 0 } = curve.at(-1) ?? {};
  const plannedMs = order.minutes * MINUTE_MS;
  const cancel = (): void => void call('training.cancel', {}).catch(reportError);
  return (
    <section className="card stack training-run" aria-label="Latest training">
      <div className="row">
        <JobBadge state={state} />
        <h2>{ALGORITHMS[order.algorithm].title}</h2>
        <p className="muted grow truncate">
          {[order.name, groupTitle(order.drills), formatCount(episodes, 'episode'), formatCount(steps, 'step')]
            .filter(Boolean)
            .join(' · ')}
        </p>
        {state === 'running' && (
          <ProgressBar
            label="Training"
            share={done}
            text={`${formatClock(seconds * 1000)} of ${formatClock(plannedMs)}`}
          />
        )}
        <Button onClick={state === 'running' ? cancel : onTrain}>
          {state === 'running' ? 'Cancel' : 'Train another'}
        </Button>
      </div>
      {job.state === 'failed' && <Problem role="alert" text={job.error} />}
      <TrainingCurve curve={curve} plannedMs={plannedMs} />
      <p className="muted footnote">{noteOn(job)}</p>
    </section>
  );
}
