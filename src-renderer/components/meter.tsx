import type { ReactNode } from 'react';
import type { Tone } from './badge.tsx';

/** A bar for a share from 0 to 1. It only illustrates, so the number must stand beside it. */
export function Meter({ share, tone }: { share: number; tone: Tone }): ReactNode {
  return (
    <span className={`meter ${tone}`} aria-hidden>
      <span style={{ width: `${Math.min(1, Math.max(0, share)) * 100}%` }} />
    </span>
  );
}
