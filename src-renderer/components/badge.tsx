import {
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleX,
  Film,
  type LucideIcon,
  Radio,
  ShieldHalf,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { EpisodeSummary } from '#shared/api.ts';
import type { Outcome } from '#shared/scorecard.ts';

export type Tone = 'good' | 'warn' | 'bad' | 'accent' | 'violet' | 'muted';

/** A state is always a word and a shape as well as a colour. */
export interface Look {
  label: string;
  icon: LucideIcon;
  tone: Tone;
}

export const OUTCOMES: Record<Outcome, Look> = {
  solved: { label: 'Solved', icon: CircleCheck, tone: 'good' },
  mitigated: { label: 'Mitigated', icon: ShieldHalf, tone: 'warn' },
  unsolved: { label: 'Unsolved', icon: CircleX, tone: 'bad' },
  unscored: { label: 'Unscored', icon: CircleDashed, tone: 'muted' },
};

const UNFINISHED: Record<Exclude<EpisodeSummary['state'], 'ended'>, Look> = {
  live: { label: 'In progress', icon: Radio, tone: 'accent' },
  interrupted: { label: 'Interrupted', icon: CirclePause, tone: 'accent' },
  'replay-only': { label: 'Replay only', icon: Film, tone: 'muted' },
};

export function lookOfEpisode({ state, outcome }: EpisodeSummary): Look {
  return state === 'ended' ? OUTCOMES[outcome ?? 'unscored'] : UNFINISHED[state];
}

export function Badge({ label, icon: Icon, tone }: Look): ReactNode {
  return (
    <span className={`badge ${tone}`}>
      <Icon />
      {label}
    </span>
  );
}

/** The icon alone, for dense lists. Its label is still read out. */
export function Mark({ label, icon: Icon, tone }: Look): ReactNode {
  return (
    <Icon className={tone} role="img" aria-label={label}>
      <title>{label}</title>
    </Icon>
  );
}
