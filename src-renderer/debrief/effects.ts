import { CircleCheck, Megaphone, Minus, Search, ShieldHalf, TrendingDown, Wrench } from 'lucide-react';
import type { StepReview } from '#shared/scorecard.ts';
import type { Look } from '../components/badge.tsx';

export const EFFECTS: Record<StepReview['effect'], Look> = {
  clue: { label: 'Found a clue', icon: Search, tone: 'accent' },
  fixed: { label: 'Fixed it', icon: CircleCheck, tone: 'good' },
  mitigated: { label: 'Mitigated', icon: ShieldHalf, tone: 'warn' },
  worse: { label: 'Made it worse', icon: TrendingDown, tone: 'bad' },
  changed: { label: 'Made a change', icon: Wrench, tone: 'violet' },
  communicated: { label: 'Told people', icon: Megaphone, tone: 'accent' },
  none: { label: 'No effect', icon: Minus, tone: 'muted' },
};
