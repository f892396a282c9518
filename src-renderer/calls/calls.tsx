import './calls.css';
import { ScanText } from 'lucide-react';
import { createContext, type ReactNode, useContext, useState } from 'react';
import type { EventOf } from '#shared/events.ts';
import { isByPlayer, type ListedCall, sumOf } from '#shared/inference.ts';
import { call } from '../app/api.ts';
import { Button, IconButton } from '../components/button.tsx';
import type { Scene } from '../episode/scene.ts';
import { CallsDialog, type Selection } from './calls-dialog.tsx';
import { useTraced } from './store.ts';
import { formatTokens } from './tokens.ts';

interface Traced {
  episode: string;
  /** Whether what the players' models see and say may be shown. */
  isOpen: boolean;
  calls: readonly ListedCall[];
  show(selection: Selection): void;
}

export const CallsContext = createContext<Traced>({ episode: '', isOpen: false, calls: [], show: () => {} });

const listCalls = (id: string): Promise<ListedCall[]> => call('calls.list', { id });

interface CallsProps {
  episode: string;
  scene: Scene;
  /** A person is playing, and must not see through the others' eyes. */
  seated?: boolean;
  children: ReactNode;
}

/** Lets the steps within it open the calls that were made up to the moment of `scene`. */
export function Calls({ episode, scene: { steps, scorecard }, seated = false, children }: CallsProps): ReactNode {
  const all = useTraced(episode, listCalls).value ?? [];
  const [selection, show] = useState<Selection | null>(null);
  const reached = steps.reduce((highest, { step }) => Math.max(highest, step), 0);
  const calls = seated ? [] : all.filter(({ step }) => scorecard !== null || (step !== null && step <= reached));
  return (
    <CallsContext value={{ episode, isOpen: !seated, calls, show }}>
      {children}
      {selection && <CallsDialog episode={episode} {...selection} onClose={() => show(null)} />}
    </CallsContext>
  );
}

/** Nothing, for a step that no model chose. */
export function StepCalls({
  step,
  worded,
}: {
  step: Omit<EventOf<'step'>, 'type'> | undefined;
  worded?: boolean;
}): ReactNode {
  const { calls: all, show } = useContext(CallsContext);
  const calls = all.filter((each) => each.step === step?.step && each.role === step.seat);
  if (!step || step.reasoning === null || calls.length === 0) return null;
  const title = `Calls behind step ${step.step}`;
  const open = (): void => show({ title, calls });
  if (worded)
    return (
      <Button look="quiet" icon={ScanText} onClick={open}>
        {title}
      </Button>
    );
  return (
    <span className="step-calls">
      <IconButton icon={ScanText} label={title} onClick={open} />
    </span>
  );
}

/** The tokens that the players have used. It opens all of their calls, also those that led to no step. */
export function TokensButton(): ReactNode {
  const { calls: all, show } = useContext(CallsContext);
  const calls = all.filter(isByPlayer);
  if (calls.length === 0) return null;
  return (
    <span className="tokens">
      <Button look="quiet" icon={ScanText} title="Show every call" onClick={() => show({ title: 'All calls', calls })}>
        {formatTokens(sumOf(calls.flatMap(({ usage }) => usage ?? [])))}
      </Button>
    </span>
  );
}

/** The calls of the coach and the judges, which are counted apart. */
export function AdviserCalls(): ReactNode {
  const { calls: all, show } = useContext(CallsContext);
  const calls = all.filter((each) => !isByPlayer(each));
  if (calls.length === 0) return null;
  const title = 'Calls of the coach and the judges';
  return (
    <Button look="quiet" icon={ScanText} onClick={() => show({ title, calls })}>
      {title}
    </Button>
  );
}
