import './training.css';
import type { ComponentProps, ReactNode } from 'react';
import { Button } from '../components/button.tsx';
import { Policies } from './policies.tsx';
import { useAgents } from './store.ts';
import { TrainingRun } from './training-run.tsx';

function Invitation({ onTrain }: { onTrain(): void }): ReactNode {
  return (
    <section className="card feature" aria-label="Train a learner">
      <div className="grow">
        <h2>Teach a learner to be on call</h2>
        <p className="muted">
          It starts by trying commands at random, and keeps what gets customers served again. A few minutes are enough
          to watch its solve rate climb.
        </p>
      </div>
      <Button look="primary" onClick={onTrain}>
        Train a policy
      </Button>
    </section>
  );
}

export function Training({ onTrain, ...saved }: ComponentProps<typeof Policies> & { onTrain(): void }): ReactNode {
  const job = useAgents(({ training }) => training);
  return (
    <>
      {job ? <TrainingRun job={job} onTrain={onTrain} /> : <Invitation onTrain={onTrain} />}
      {saved.policies.length > 0 && <Policies {...saved} />}
    </>
  );
}
