import type { ReactNode } from 'react';
import { Meter } from './meter.tsx';

export function ProgressBar({ label, share, text }: { label: string; share: number; text: string }): ReactNode {
  return (
    <div
      className="row progress-bar"
      role="progressbar"
      aria-label={label}
      aria-valuenow={Math.floor(share * 100)}
      aria-valuetext={text}
    >
      <Meter share={share} tone="accent" />
      <span className="muted">{text}</span>
    </div>
  );
}
