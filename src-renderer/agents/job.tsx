import { CircleAlert, CircleCheck, CircleStop, CircleX, LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Job } from '#shared/jobs.ts';
import { Badge, type Look } from '../components/badge.tsx';
import { Meter } from '../components/meter.tsx';
import { Prose } from '../components/prose.tsx';

type State = Job<unknown, unknown, unknown>['state'];

export const JOB_LOOKS: Record<State, Look> = {
  running: { label: 'Running', icon: LoaderCircle, tone: 'accent' },
  done: { label: 'Finished', icon: CircleCheck, tone: 'good' },
  cancelled: { label: 'Cancelled', icon: CircleStop, tone: 'muted' },
  failed: { label: 'Failed', icon: CircleX, tone: 'bad' },
};

export function JobBadge({ state }: { state: State }): ReactNode {
  return (
    <span className="row" role="status">
      <Badge {...JOB_LOOKS[state]} />
    </span>
  );
}

export function ProgressBar({ label, share, text }: { label: string; share: number; text: string }): ReactNode {
  return (
    <div
      className="row job-progress"
      role="progressbar"
      aria-label={label}
      aria-valuenow={Math.floor(share * 100)}
      aria-valuetext={text}
    >
      <Meter share={share} tone="accent" />
      <span className="muted">{text}</span>
    </div>
  );
}

export function Problem({ text, advice, role }: { text: string; advice?: string; role?: 'alert' }): ReactNode {
  return (
    <div className="agent-problem" role={role}>
      <CircleAlert className="bad" />
      <div>
        <p>
          <Prose text={text} />
        </p>
        {advice && <p className="muted">{advice}</p>}
      </div>
    </div>
  );
}
