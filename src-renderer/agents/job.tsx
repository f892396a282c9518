import { CircleCheck, CircleStop, CircleX, LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Job } from '#shared/jobs.ts';
import { Badge, type Look } from '../components/badge.tsx';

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
