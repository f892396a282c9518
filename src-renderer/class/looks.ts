import { BadgeCheck, CircleHelp, FileWarning, Hourglass } from 'lucide-react';
import type { Verification } from '#shared/api.ts';
import type { Attempt } from '#shared/class.ts';
import type { Look } from '../components/badge.tsx';

export const VERIFICATIONS: Record<Verification | 'waiting', Look> = {
  genuine: { label: 'Genuine', icon: BadgeCheck, tone: 'good' },
  altered: { label: 'Altered', icon: FileWarning, tone: 'bad' },
  unchecked: { label: 'Unchecked', icon: CircleHelp, tone: 'warn' },
  waiting: { label: 'Not verified yet', icon: Hourglass, tone: 'muted' },
};

export const lookOfVerification = ({ verification }: Attempt): Look => VERIFICATIONS[verification ?? 'waiting'];
