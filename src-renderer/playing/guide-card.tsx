import { CornerDownLeft, GraduationCap } from 'lucide-react';
import type { ReactNode } from 'react';
import type { GuideStep } from '#shared/events.ts';
import { Button } from '../components/button.tsx';
import { Meter } from '../components/meter.tsx';
import { Prose } from '../components/prose.tsx';

export function GuideCard({ guide, onUse }: { guide: GuideStep; onUse(command: string): void }): ReactNode {
  const { number, of, say, command } = guide;
  return (
    <section className="guide" aria-label="Guide">
      <div className="row accent">
        <GraduationCap />
        <strong className="grow">
          Step {number} of {of}
        </strong>
        <Meter share={number / of} tone="accent" />
      </div>
      <p aria-live="polite">
        <Prose text={say} />
      </p>
      {command !== null && (
        <div className="row">
          <code className="grow">{command}</code>
          <Button icon={CornerDownLeft} onClick={() => onUse(command)}>
            Put at the prompt
          </Button>
        </div>
      )}
    </section>
  );
}
