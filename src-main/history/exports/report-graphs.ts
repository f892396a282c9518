import type { EpisodeEvent, Step } from '#shared/events.ts';
import type { Frame } from '#shared/panels.ts';
import type { Scorecard, StepReview } from '#shared/scorecard.ts';
import type { Graph, Part, Tone } from './outline.ts';

const MOST_POINTS = 300;
/** How much of the time before the page is shown: a share of the time after it, and at least a minute. */
const LEAD_IN = 0.25;
const LEAST_LEAD_IN_MS = 60_000;

/** The effects that are worth pointing out. */
export const EFFECTS: Partial<Record<StepReview['effect'], { text: string; tone: Tone }>> = {
  clue: { text: 'found a clue', tone: 'accent' },
  fixed: { text: 'fixed it', tone: 'good' },
  mitigated: { text: 'mitigated', tone: 'warn' },
  worse: { text: 'made it worse', tone: 'bad' },
};

export const percent = (share: number): string => `${Number((share * 100).toFixed(share < 0.1 ? 1 : 0))}%`;
const latency = (ms: number): string => (ms < 1000 ? `${Math.round(ms)} ms` : `${Number((ms / 1000).toFixed(1))} s`);

const SIGNALS: (Omit<Graph, 'points'> & { read(frame: Frame): number })[] = [
  { name: 'Errors', tone: 'bad', leastTop: 0.1, format: percent, read: (frame) => frame.errors },
  { name: 'Latency p95', tone: 'warn', leastTop: 100, format: latency, read: (frame) => frame.p95Ms },
  { name: 'Traffic', tone: 'accent', leastTop: 1, format: (rate) => `${Math.round(rate)}/s`, read: (f) => f.traffic },
  { name: 'Saturation', tone: 'good', leastTop: 1, format: percent, read: (frame) => frame.saturation },
];

/** Keeps the highest point of each stretch, so that a spike survives. */
export function thinned(points: Graph['points'], most: number): Graph['points'] {
  const size = Math.ceil(points.length / most);
  return Array.from({ length: Math.ceil(points.length / size) }, (_, index) =>
    points.slice(index * size, (index + 1) * size).reduce((high, point) => (point[1] > high[1] ? point : high)),
  );
}

/** What customers saw, with the steps that mattered marked. */
export function graphsOf(events: readonly EpisodeEvent[], steps: readonly Step[], scorecard?: Scorecard): Part {
  const all = events.filter((event) => event.type === 'frame');
  const from = -Math.max(LEAST_LEAD_IN_MS, (all.at(-1)?.at ?? 0) * LEAD_IN);
  const frames = all.filter(({ at }) => at >= from);
  if (frames.length < 2) return null;
  const graphs = SIGNALS.map(({ read, ...graph }) => {
    const points = frames.map(({ at, frame }): [number, number] => [at, read(frame)]);
    return { ...graph, points: thinned(points, MOST_POINTS) };
  });
  const effects = new Map(scorecard?.reviews.map(({ step, effect }) => [step, effect]));
  const marks = steps.flatMap(({ step, startedAt }) => {
    const effect = effects.get(step) ?? 'none';
    const tone = effect === 'clue' ? undefined : EFFECTS[effect]?.tone;
    return tone ? [{ at: startedAt, label: `step ${step}`, tone }] : [];
  });
  return { kind: 'graphs', graphs, marks };
}
