import { CircleCheck, CircleX, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Mark } from '../components/badge.tsx';
import { Button, IconButton } from '../components/button.tsx';
import { ProgressBar } from '../components/progress-bar.tsx';
import { ScrollRegion } from '../components/scroll-region.tsx';
import { formatCount } from '../format.ts';
import { dismissReceipts, skipWaiting, useIntake } from './intake.ts';

const TAKEN = { label: 'Taken', icon: CircleCheck, tone: 'good' } as const;
const REFUSED = { label: 'Refused', icon: CircleX, tone: 'bad' } as const;

/** What became of each file, with the refused ones first. */
export function Receipts(): ReactNode {
  const { waiting, receipts } = useIntake();
  const total = waiting.length + receipts.length;
  if (total === 0) return null;
  const refused = receipts.filter((receipt) => receipt.refused);
  const taken = receipts.filter((receipt) => !receipt.refused);
  return (
    <section className="card receipts" aria-label="Opened files">
      {waiting.length > 0 ? (
        <div className="row">
          <ProgressBar label="Opening files" share={receipts.length / total} text={`${receipts.length} of ${total}`} />
          <Button onClick={skipWaiting}>Cancel</Button>
        </div>
      ) : (
        <div className="row">
          <strong className="grow" role="status">
            {formatCount(taken.length, 'file')} taken
            {refused.length > 0 && `, ${refused.length} refused. A refused file changes nothing.`}
          </strong>
          <IconButton icon={X} label="Dismiss the list of files" onClick={dismissReceipts} />
        </div>
      )}
      <ScrollRegion label="Files">
        <ul>
          {[...refused, ...taken].map((receipt) => (
            <li key={receipt.number}>
              <Mark {...(receipt.refused ? REFUSED : TAKEN)} />
              <p>
                <bdi>{receipt.file}</bdi> <span className={receipt.refused ? 'bad' : 'muted'}>{receipt.text}</span>
              </p>
            </li>
          ))}
        </ul>
      </ScrollRegion>
    </section>
  );
}
