import { type ReactNode, useEffect } from 'react';
import { create } from 'zustand';
import type { Attempt } from '#shared/class.ts';
import { call } from '../app/api.ts';
import { reportError } from '../app/notices.ts';
import { Badge } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { ProgressBar } from '../components/progress-bar.tsx';
import { useIntake } from './intake.ts';
import { VERIFICATIONS } from './looks.ts';

/** How many calls of `class.verify` are under way. They go on behind other screens. */
const useRounds = create<number>(() => 0);

async function verify(again: boolean): Promise<void> {
  useRounds.setState((rounds) => rounds + 1);
  await call('class.verify', { again }).catch(reportError);
  useRounds.setState((rounds) => rounds - 1);
}

/** Verifies whatever arrives, and tallies the findings. */
export function Verification({ attempts }: { attempts: Attempt[] }): ReactNode {
  const isVerifying = useRounds((rounds) => rounds > 0);
  const taken = useIntake((intake) => intake.taken);
  // Each file that is taken may bring more to verify.
  useEffect(() => void verify(false), [taken]);
  const done = attempts.filter(({ verification }) => verification !== null).length;
  const isComplete = done === attempts.length;
  if (isVerifying && !isComplete) {
    return (
      <div className="row verification">
        <ProgressBar label="Verifying" share={done / attempts.length} text={`Verified ${done} of ${attempts.length}`} />
        <Button look="quiet" onClick={() => call('class.stopVerifying', {}).catch(reportError)}>
          Stop
        </Button>
      </div>
    );
  }
  return (
    <div className="row verification">
      <span className="row" role="status">
        {Object.entries(VERIFICATIONS).map(([kind, look]) => {
          const { length } = attempts.filter(({ verification }) => (verification ?? 'waiting') === kind);
          return length > 0 && <Badge key={kind} {...look} label={`${length} ${look.label.toLowerCase()}`} />;
        })}
      </span>
      <Button
        look="quiet"
        title="Simulates each episode again, and compares its outputs and score. It cannot tell who typed."
        disabled={isVerifying}
        onClick={() => verify(isComplete)}
      >
        {isComplete ? 'Verify again' : 'Verify the rest'}
      </Button>
    </div>
  );
}
