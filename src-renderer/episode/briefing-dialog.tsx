import './briefing.css';
import type { ReactNode } from 'react';
import type { Briefing } from '#shared/drill.ts';
import { Modal } from '../components/modal.tsx';
import { Prose } from '../components/prose.tsx';
import { formatCount, MODE_NAMES } from '../format.ts';

const CLOCKS: Record<Briefing['clock'], string> = {
  turn: 'Time passes only while commands run or you wait. Thinking is free.',
  live: 'Time passes while you think.',
};

interface BriefingDialogProps {
  briefing: Briefing;
  onClose(): void;
  restoreFocus?(): void;
  children?: ReactNode;
}

export function BriefingDialog({ briefing, children, ...modal }: BriefingDialogProps): ReactNode {
  const { title, story, question, mode, clock, maxSteps, maxMs } = briefing;
  return (
    <Modal title={title} description={<Prose text={story} />} {...modal}>
      <dl className="briefing">
        {question !== null && (
          <>
            <dt>Question</dt>
            <dd>
              <Prose text={question} />
            </dd>
          </>
        )}
        <dt>Mode</dt>
        <dd>
          {MODE_NAMES[mode]}. {CLOCKS[clock]}
        </dd>
        <dt>Limits</dt>
        <dd>
          {formatCount(maxSteps, 'command')} and {formatCount(Math.round(maxMs / 60_000), 'simulated minute')}
        </dd>
        {children}
      </dl>
    </Modal>
  );
}
