import {
  CircleCheck,
  Flag,
  Forward,
  Megaphone,
  MessageSquareReply,
  Minus,
  NotebookPen,
  PhoneCall,
  Search,
  ShieldHalf,
  Stethoscope,
  TrendingDown,
  Wrench,
} from 'lucide-react';
import type { StepReview } from '#shared/scorecard.ts';
import type { Look } from '../components/badge.tsx';

export const EFFECTS: Record<StepReview['effect'], Look> = {
  clue: { label: 'Found a clue', icon: Search, tone: 'accent' },
  fixed: { label: 'Fixed it', icon: CircleCheck, tone: 'good' },
  mitigated: { label: 'Mitigated', icon: ShieldHalf, tone: 'warn' },
  worse: { label: 'Made it worse', icon: TrendingDown, tone: 'bad' },
  changed: { label: 'Made a change', icon: Wrench, tone: 'violet' },
  communicated: { label: 'Told people', icon: Megaphone, tone: 'accent' },
  noted: { label: 'Made a note', icon: NotebookPen, tone: 'muted' },
  escalated: { label: 'Called for help', icon: PhoneCall, tone: 'accent' },
  delegated: { label: 'Handed over', icon: Forward, tone: 'accent' },
  diagnosed: { label: 'Named a cause', icon: Stethoscope, tone: 'accent' },
  answered: { label: 'Answered', icon: MessageSquareReply, tone: 'accent' },
  closed: { label: 'Asked to finish', icon: Flag, tone: 'muted' },
  none: { label: 'No effect', icon: Minus, tone: 'muted' },
};
