import type { ReactNode } from 'react';
import { SIDE_LETTERS, type Side } from '#shared/match.ts';

export function SideTag({ side }: { side: Side }): ReactNode {
  return <span className={`side-tag side-${side}`}>{SIDE_LETTERS[side]}</span>;
}
