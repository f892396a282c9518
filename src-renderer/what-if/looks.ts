import {
  CircleCheck,
  CircleDashed,
  LifeBuoy,
  type LucideIcon,
  Minus,
  Puzzle,
  ShieldHalf,
  ThumbsUp,
  TrendingDown,
  TriangleAlert,
  Undo2,
} from 'lucide-react';
import { WHAT_IF_VERDICTS, type WhatIfVerdict } from '#shared/what-if.ts';
import type { Look } from '../components/badge.tsx';

const ICONS: Record<WhatIfVerdict, LucideIcon> = {
  fix: CircleCheck,
  'part-of-fix': Puzzle,
  stopgap: ShieldHalf,
  helped: ThumbsUp,
  precaution: LifeBuoy,
  undo: Undo2,
  cost: TrendingDown,
  harm: TriangleAlert,
  none: Minus,
  unknown: CircleDashed,
};

export const lookOfVerdict = (verdict: WhatIfVerdict): Look => ({ ...WHAT_IF_VERDICTS[verdict], icon: ICONS[verdict] });
