import './crew.css';
import { ArrowRight, CornerDownRight, Ellipsis, X } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { type Delegation, delegationsOf } from '#shared/delegations.ts';
import { StepCalls } from '../calls/calls.tsx';
import { Mark } from '../components/badge.tsx';
import { useLatest } from '../components/latest.tsx';
import type { Scene } from '../episode/scene.ts';
import { formatClock } from '../format.ts';
import { Commentary } from './commentary.tsx';

function Result({ to, result }: Delegation): ReactNode {
  if (result?.kind === 'report') {
    return (
      <p className="delegation-result">
        <CornerDownRight className="good" />
        <span>
          <strong>{result.from} reports:</strong> {result.message}
        </span>
      </p>
    );
  }
  return (
    <p className="delegation-result muted">
      {result ? <X /> : <Ellipsis />}
      {result ? 'Called off by the orchestrator.' : `No report from ${to} yet.`}
    </p>
  );
}

export function DelegationLog({ scene: { handovers, steps } }: { scene: Scene }): ReactNode {
  const log = useMemo(() => delegationsOf([...handovers, ...steps]), [handovers, steps]);
  const [shown, earlier] = useLatest(log);
  if (log.length === 0) {
    return (
      <p className="muted">
        Nothing has been delegated. Each request is listed here, with the commands that followed and the report.
      </p>
    );
  }
  return (
    <>
      {earlier}
      <ol className="delegations">
        {shown.map((delegation, index) => (
          <li key={index}>
            <p className="row delegation-heading">
              <strong>{delegation.from}</strong> <Mark label="asks" icon={ArrowRight} tone="muted" />
              <strong className="grow">{delegation.to}</strong>
              <time className="muted">{formatClock(delegation.at)}</time>
              <StepCalls step={steps.find(({ step }) => step === delegation.step)} />
            </p>
            <div>
              <p>{delegation.request}</p>
              {delegation.steps.length > 0 && <Commentary steps={delegation.steps} />}
              <Result {...delegation} />
            </div>
          </li>
        ))}
      </ol>
    </>
  );
}
