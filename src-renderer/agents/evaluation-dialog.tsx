import type { ReactNode } from 'react';
import type { EvaluationJob } from '#shared/evaluation.ts';
import { call } from '../app/api.ts';
import { reportError } from '../app/notices.ts';
import { Button } from '../components/button.tsx';
import { Modal } from '../components/modal.tsx';
import { Problem } from '../components/problem.tsx';
import { PairedComparison } from './comparison.tsx';
import { cancelEvaluation, describeOrder, describeProgress, EvaluationProgress } from './evaluation-status.tsx';
import { StandingsTable } from './standings-table.tsx';

const TITLES: Record<EvaluationJob['state'], string> = {
  running: 'Evaluating',
  done: 'Evaluation finished',
  cancelled: 'Evaluation cancelled',
  failed: 'Evaluation failed',
};

function Outcome({ job }: { job: EvaluationJob }): ReactNode {
  switch (job.state) {
    case 'running':
      return (
        <>
          <EvaluationProgress job={job} />
          <p className="muted">It goes on if you close this or go to another screen.</p>
        </>
      );
    case 'cancelled':
      return (
        <p>It stopped after {describeProgress(job)}. Those count on the leaderboard, and it can go on from there.</p>
      );
    case 'failed':
      return <Problem text={job.error} />;
    case 'done': {
      const [agent = '', rival = ''] = job.order.agents;
      const { agents, comparison, excuses } = job.value;
      return (
        <>
          {excuses.map(({ reason, episodes }) => (
            <Problem key={reason} text={`${episodes} unscored. ${reason}`} />
          ))}
          {comparison && <PairedComparison {...{ agent, rival, comparison }} />}
          <div className="card flush">
            <StandingsTable label="Results" standings={agents} />
          </div>
        </>
      );
    }
  }
}

/** An evaluation from its start to its result. */
export function EvaluationDialog({
  job,
  onClose,
  restoreFocus,
}: {
  job: EvaluationJob;
  onClose(): void;
  restoreFocus(): void;
}): ReactNode {
  const { state, order } = job;
  const goOn = (): void => void call('evaluation.start', order).catch(reportError);
  return (
    <Modal title={TITLES[state]} description={describeOrder(order)} {...{ onClose, restoreFocus }}>
      <p className="visually-hidden" role="status">
        {state !== 'running' && TITLES[state]}
      </p>
      <Outcome job={job} />
      <div className="modal-actions reversed">
        <Button look="primary" onClick={onClose}>
          {state === 'running' ? 'Run in the background' : 'See the leaderboard'}
        </Button>
        {state !== 'done' && (
          <Button onClick={state === 'running' ? cancelEvaluation : goOn}>
            {state === 'running' ? 'Cancel' : 'Go on'}
          </Button>
        )}
      </div>
    </Modal>
  );
}
