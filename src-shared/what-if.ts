import { z } from 'zod';

const MOST_POINTS = 1000;
const errors = z.array(z.number().min(0).max(1)).max(MOST_POINTS);

/** `errors` is the share of requests that failed in each `intervalMs` from the page on. */
const Curve = z.object({ failedRequests: z.int(), errors });

export const WHAT_IF_VERDICTS = {
  fix: { label: 'The fix', tone: 'good' },
  'part-of-fix': { label: 'Part of the fix', tone: 'good' },
  stopgap: { label: 'Stopped the bleeding', tone: 'warn' },
  helped: { label: 'Helped', tone: 'accent' },
  precaution: { label: 'Precaution', tone: 'accent' },
  undo: { label: 'Undid a change', tone: 'accent' },
  cost: { label: 'Cost requests', tone: 'bad' },
  harm: { label: 'Did harm', tone: 'bad' },
  none: { label: 'No difference', tone: 'muted' },
  unknown: { label: 'Not simulated', tone: 'muted' },
} as const;
export type WhatIfVerdict = keyof typeof WHAT_IF_VERDICTS;

/** One step that changed something, against the same episode without it. */
export const StepWhatIf = z.object({
  step: z.int(),
  verdict: z.enum(Object.keys(WHAT_IF_VERDICTS) as [WhatIfVerdict]),
  text: z.string(),
  /** Null where the step could not be left out. `losses` are lost data, holes and destroyed evidence. */
  without: Curve.extend({ losses: z.array(z.string()) }).nullable(),
});
export type StepWhatIf = z.infer<typeof StepWhatIf>;

export const ComputedWhatIf = z.object({
  state: z.literal('computed'),
  /** Every run is counted from the page to this time. */
  untilMs: z.number(),
  intervalMs: z.number().positive(),
  player: Curve.extend({ losses: z.array(z.string()) }),
  idle: Curve,
  reference: Curve,
  steps: z.array(StepWhatIf),
  /** What a reader must know of this episode's figures. */
  caveats: z.array(z.string()),
});
export type ComputedWhatIf = z.infer<typeof ComputedWhatIf>;

export const WhatIf = z.discriminatedUnion('state', [
  ComputedWhatIf,
  z.object({ state: z.literal('unavailable'), reason: z.string() }),
]);
export type WhatIf = z.infer<typeof WhatIf>;

export const unavailable = (reason: string): WhatIf => ({ state: 'unavailable', reason });

/** The time at which each point of a curve ends. */
export const timesOf = ({ player, intervalMs, untilMs }: ComputedWhatIf): number[] =>
  player.errors.map((_, index) => Math.min(untilMs, (index + 1) * intervalMs));
