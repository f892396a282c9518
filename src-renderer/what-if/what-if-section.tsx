import './what-if.css';
import { type ReactNode, useMemo, useState } from 'react';
import type { Step } from '#shared/events.ts';
import type { ComputedWhatIf, StepWhatIf } from '#shared/what-if.ts';
import { Badge } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { Section } from '../debrief/section.tsx';
import { lookOfVerdict } from './looks.ts';
import { useWhatIf } from './use-what-if.ts';
import { WhatIfGraph } from './what-if-graph.tsx';

interface RowProps {
  finding: StepWhatIf;
  command: string;
  isDrawn: boolean;
  onToggle(): void;
}

function Row({ finding: { step, verdict, text, without }, command, isDrawn, onToggle }: RowProps): ReactNode {
  return (
    <li>
      <button type="button" className="what-if-step" aria-pressed={isDrawn} disabled={!without} onClick={onToggle}>
        <span className="step-number">{step}</span>
        <code title={command}>{command}</code>
        <span>
          <Badge {...lookOfVerdict(verdict)} />
        </span>
        <span className={verdict === 'none' ? 'muted' : undefined}>{text}</span>
      </button>
    </li>
  );
}

function Findings({ whatIf, steps }: { whatIf: ComputedWhatIf; steps: readonly Step[] }): ReactNode {
  const [leftOut, setLeftOut] = useState<StepWhatIf>();
  const byNumber = useMemo(() => new Map(steps.map((step) => [step.step, step])), [steps]);
  const method =
    whatIf.steps.length === 0
      ? 'No step changed anything.'
      : 'Choose a step to draw the run without it. Every other command is typed at the same time as before. The figures do not add up, since steps depend on each other.';
  return (
    <>
      <WhatIfGraph whatIf={whatIf} steps={byNumber} leftOut={leftOut} />
      {whatIf.steps.length > 0 && (
        <ol className="path-list what-if-steps">
          {whatIf.steps.map((finding) => (
            <Row
              key={finding.step}
              finding={finding}
              command={byNumber.get(finding.step)?.command ?? ''}
              isDrawn={finding === leftOut}
              onToggle={() => setLeftOut(finding === leftOut ? undefined : finding)}
            />
          ))}
        </ol>
      )}
      <p className="muted what-if-method">{[method, ...whatIf.caveats].join(' ')}</p>
    </>
  );
}

export function WhatIfSection({ episode, steps }: { episode: string; steps: readonly Step[] }): ReactNode {
  const { value: whatIf, error, reload } = useWhatIf(episode, true);
  return (
    <Section title="What if" aside="The episode, simulated again without each change">
      {whatIf?.state === 'computed' && <Findings whatIf={whatIf} steps={steps} />}
      {whatIf?.state === 'unavailable' && <p className="muted">This could not be simulated. {whatIf.reason}</p>}
      {error !== undefined && (
        <div className="row" role="alert">
          <p className="grow">This could not be simulated. {error}</p>
          <Button onClick={reload}>Try again</Button>
        </div>
      )}
      {!whatIf && error === undefined && (
        <p className="muted what-if-waiting" role="status">
          Simulating…
        </p>
      )}
    </Section>
  );
}
