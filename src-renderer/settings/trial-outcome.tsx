import { CircleCheck, CircleX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { EndpointReport } from '#shared/inference.ts';
import { type Look, Mark } from '../components/badge.tsx';
import { Problem } from '../components/problem.tsx';
import { formatCount } from '../format.ts';
import type { Trial } from './use-trial.ts';

const CHECKS = { models: 'Models', reply: 'Reply', tools: 'Tools' };
const PASSED: Look = { label: 'Passed', icon: CircleCheck, tone: 'good' };
const FAILED: Look = { label: 'Failed', icon: CircleX, tone: 'bad' };
const TOLERABLE: Look = { label: 'Warning', icon: TriangleAlert, tone: 'warn' };

function Report({ report: { ok, checks } }: { report: EndpointReport }): ReactNode {
  const notPassed = ok ? TOLERABLE : FAILED;
  return (
    <div className="endpoint-report">
      <b>{ok ? 'The endpoint works.' : 'The test did not pass.'}</b>
      <ul>
        {checks.map(({ name, passed, detail }) => (
          <li key={name}>
            <Mark {...(passed ? PASSED : notPassed)} />
            <span className="muted">{CHECKS[name]}</span>
            <span>{detail}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}

export function TrialOutcome({ state }: Pick<Trial, 'state'>): ReactNode {
  if (state === null) return null;
  if ('report' in state) return <Report report={state.report} />;
  if ('error' in state) return <Problem text={state.error} />;
  return <p className="muted">{'busy' in state ? state.busy : `It lists ${formatCount(state.listed, 'model')}.`}</p>;
}
