import { CircleCheck, CircleDashed, Flame } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Backstage } from '#shared/room.ts';
import { Badge, type Look, Mark } from '../components/badge.tsx';
import { Prose } from '../components/prose.tsx';
import { formatClock } from '../format.ts';

const PRESENT: Look = { label: 'Present', icon: Flame, tone: 'bad' };
const ABSENT: Look = { label: 'Not present', icon: CircleCheck, tone: 'good' };
const FOUND: Look = { label: 'Found', icon: CircleCheck, tone: 'good' };
const UNSEEN: Look = { label: 'Not found yet', icon: CircleDashed, tone: 'muted' };

export function FaultCard({
  component,
  cause,
  chain,
  fix,
  present,
  injectedAt,
  clues,
}: Backstage['faults'][number]): ReactNode {
  return (
    <section className="card stack" aria-label={`${component}: ${cause}`}>
      <div className="row">
        <h2 className="grow">
          {component}: {cause}
        </h2>
        {present !== null && <Badge {...(present ? PRESENT : ABSENT)} />}
      </div>
      {injectedAt !== null && <p className="muted">Injected at T+{formatClock(injectedAt)}</p>}
      <p>
        <Prose text={chain.join(' ')} />
      </p>
      <h3>
        Clues: {clues.filter(({ step }) => step !== null).length} of {clues.length} found
      </h3>
      <ul className="game-master-list">
        {clues.map(({ text, step }) => (
          <li key={text}>
            <Mark {...(step === null ? UNSEEN : FOUND)} />
            <span>
              <Prose text={text} />
              {step !== null && <span className="muted"> · step {step}</span>}
            </span>
          </li>
        ))}
      </ul>
      {fix.length > 0 && <h3>A fix</h3>}
      {fix.map((command) => (
        <code key={command}>{command}</code>
      ))}
    </section>
  );
}
