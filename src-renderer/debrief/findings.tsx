import type { ReactNode } from 'react';
import type { Reason } from '#shared/scorecard.ts';
import { type Look, Mark } from '../components/badge.tsx';
import { Prose } from '../components/prose.tsx';

export interface Finding extends Reason {
  look?: Look;
}

export function stepAnchor(step: number): string {
  return `step-${step}`;
}

function showStep(step: number): void {
  const summary = document.getElementById(stepAnchor(step));
  summary?.scrollIntoView({ block: 'center' });
  summary?.focus({ focusVisible: true });
}

export function StepLink({ step, children }: { step: number; children: ReactNode }): ReactNode {
  return (
    <button type="button" className="link" onClick={() => showStep(step)}>
      {children}
    </button>
  );
}

/** Facts from the scorecard, each with a way to the step behind it. */
export function Findings({ findings }: { findings: Finding[] }): ReactNode {
  return (
    <ul className="findings">
      {findings.map(({ text, step, look }, index) => (
        <li key={index}>
          {look && <Mark {...look} />}
          <span className="grow">
            <Prose text={text} />
          </span>
          {step !== null && <StepLink step={step}>step {step}</StepLink>}
        </li>
      ))}
    </ul>
  );
}
