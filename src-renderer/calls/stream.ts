import type { CallProgress } from '#shared/inference.ts';

/** A call that is under way. */
export interface Stream {
  text: string;
  reasoning: string;
  /** Between two attempts. `until` is a time of the wall clock. */
  wait: { until: number; reason: string } | null;
  /** The endpoint that it has turned to. */
  fallback: string | null;
}

export const SILENCE: Stream = { text: '', reasoning: '', wait: null, fallback: null };

export function streamAfter(stream: Stream, progress: CallProgress, now: number): Stream {
  const { fallback } = stream;
  if (progress.kind === 'attempt') return { ...SILENCE, fallback };
  if (progress.kind === 'fallback') return { ...SILENCE, fallback: progress.endpoint };
  if (progress.kind === 'waiting')
    return { ...SILENCE, fallback, wait: { until: now + progress.ms, reason: progress.reason } };
  return { ...stream, [progress.kind]: stream[progress.kind] + progress.text };
}
