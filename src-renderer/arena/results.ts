import { CircleDashed, CirclePause, Equal, Trophy } from 'lucide-react';
import type { MatchResult } from '#shared/match-verdict.ts';
import type { Look } from '../components/badge.tsx';

export const RESULTS: Record<MatchResult['result'], Look> = {
  win: { label: 'Decided', icon: Trophy, tone: 'good' },
  tie: { label: 'Tie', icon: Equal, tone: 'accent' },
  unscored: { label: 'Unscored', icon: CircleDashed, tone: 'muted' },
  unfinished: { label: 'Unfinished', icon: CirclePause, tone: 'accent' },
};
