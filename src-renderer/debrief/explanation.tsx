import { GraduationCap } from 'lucide-react';
import type { ReactNode } from 'react';
import { CAUSES, isCause } from '#shared/causes.ts';
import type { Scorecard } from '#shared/scorecard.ts';
import { Prose } from '../components/prose.tsx';
import { Section } from './section.tsx';

export function Causes({ causes }: Scorecard): ReactNode {
  if (causes.length === 0) return null;
  return (
    <Section title="What was really wrong" aside="From cause to symptom">
      {causes.map(({ component, cause, chain, lesson }) => (
        <div key={component + cause} className="stack cause">
          <h3>
            <code className="inline-code">{component}</code> {isCause(cause) ? CAUSES[cause] : cause}
          </h3>
          <ol className="chain">
            {chain.map((link) => (
              <li key={link}>
                <Prose text={link} />
              </li>
            ))}
          </ol>
          <div className="lesson">
            <GraduationCap className="accent" />
            <p>
              <Prose text={lesson} />
            </p>
          </div>
        </div>
      ))}
    </Section>
  );
}

export function Solution({ solution }: Scorecard): ReactNode {
  if (solution.length === 0) return null;
  return (
    <Section title="One good way through" aside="Any fix that works counts">
      <ol className="path-list">
        {Array.from(solution.entries(), ([index, { command, why }]) => (
          <li key={index} className="path-step">
            <span className="step-number">{index + 1}</span>
            <code>{command}</code>
            <p className="muted">
              <Prose text={why} />
            </p>
          </li>
        ))}
      </ol>
    </Section>
  );
}
