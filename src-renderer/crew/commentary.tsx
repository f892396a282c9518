import type { ReactNode } from 'react';
import type { EventOf } from '#shared/events.ts';
import { StepCalls } from '../calls/calls.tsx';
import { Mark } from '../components/badge.tsx';
import { useLatest } from '../components/latest.tsx';
import { Prose } from '../components/prose.tsx';
import { playerIcon } from './players.ts';

type Step = EventOf<'step'>;

export function authorOf({ actor, seat }: Pick<Step, 'actor' | 'seat'>): string {
  return seat === 'solo' ? actor : `${actor} as ${seat}`;
}

function Row({ step, namesSeat }: { step: Step; namesSeat: boolean }): ReactNode {
  const { seat, reasoning, command, status } = step;
  const isPerson = reasoning === null;
  return (
    <li>
      <span className="step-number">{step.step}</span>
      <Mark label={authorOf(step)} icon={playerIcon(isPerson)} tone={isPerson ? 'accent' : 'violet'} />
      <code title={command}>{command}</code>
      <span className="reasoning">
        {namesSeat && seat !== 'solo' && <strong>{seat}: </strong>}
        {isPerson ? `Typed by ${step.actor}.` : <Prose text={reasoning} />}
        {status !== 0 && <span className="warn"> Exit status {status}.</span>}
      </span>
      <StepCalls step={step} />
    </li>
  );
}

/** Commands, each with who ran it and why. */
export function Commentary({ steps, namesSeats = false }: { steps: readonly Step[]; namesSeats?: boolean }): ReactNode {
  const [shown, earlier] = useLatest(steps);
  return (
    <>
      {earlier}
      <ol className="commentary">
        {shown.map((step, index) => (
          <Row key={index} step={step} namesSeat={namesSeats} />
        ))}
      </ol>
    </>
  );
}
