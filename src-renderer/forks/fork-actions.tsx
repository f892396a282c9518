import { Bot, GitFork, RotateCcw } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { EpisodeRecord } from '#shared/api.ts';
import { lastOpenStep, whyNotForkable } from '#shared/forks.ts';
import { Button } from '../components/button.tsx';
import { forkEpisode, useCurrent } from '../playing/current.ts';
import { HandOverDialog } from './hand-over-dialog.tsx';

const momentOf = (step: number): string => (step === 0 ? 'the start' : `the end of step ${step}`);

/** For a replay that has shown `count` events. */
export function ForkActions({ record, count }: { record: EpisodeRecord; count: number }): ReactNode {
  const { summary, events, lineup } = record;
  const { starting } = useCurrent();
  const [handing, setHanding] = useState<number | null>(null);
  const last = useMemo(() => lastOpenStep(events), [events]);
  const refusal = whyNotForkable(record);
  const shown = events.reduce(
    (most, event, index) => (index < count && event.type === 'step' ? Math.max(most, event.step) : most),
    0,
  );
  const step = Math.min(shown, last);
  const common = { disabled: starting || refusal !== null, title: refusal ?? `Starts a fork at ${momentOf(step)}` };
  return (
    <>
      <Button icon={GitFork} {...common} onClick={() => forkEpisode({ id: summary.id, step })}>
        Take over from here
      </Button>
      <Button icon={Bot} {...common} onClick={() => setHanding(step)}>
        Hand to an agent
      </Button>
      {handing !== null && (
        <HandOverDialog
          moment={momentOf(handing)}
          played={lineup}
          onStart={(chosen) => forkEpisode({ id: summary.id, step: handing, lineup: chosen })}
          onClose={() => setHanding(null)}
        />
      )}
    </>
  );
}

/** Starts a fork in which `step` is yet to be typed. */
export function TryAgainButton({ id, step }: { id: string; step: number }): ReactNode {
  const { starting } = useCurrent();
  return (
    <Button look="quiet" icon={RotateCcw} disabled={starting} onClick={() => forkEpisode({ id, step: step - 1 })}>
      Try again from step {step}
    </Button>
  );
}
