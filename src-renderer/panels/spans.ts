import type { Scene } from '../episode/scene.ts';

type Frames = Scene['frames'];

const MINUTE_MS = 60_000;
/** The healthy stretch that is shown before the first page, and what is shown if there has been none. */
const BEFORE_PAGE_MS = 4 * MINUTE_MS;
const WITHOUT_PAGE_MS = 15 * MINUTE_MS;

export const INCIDENT = 'incident';
export const SPANS: [span: string, text: string][] = [
  [INCIDENT, 'Incident'],
  ['2', 'Last 2 min'],
  ['5', 'Last 5 min'],
  ['15', 'Last 15 min'],
  ['Infinity', 'All'],
];

function startOf(frames: Frames, span: string): number {
  if (span !== INCIDENT) return (frames.at(-1)?.at ?? 0) - Number(span) * MINUTE_MS;
  const paged = frames.find(({ at, frame }) => at <= 0 && frame.alerts.some(({ severity }) => severity === 'page'));
  return paged ? paged.at - BEFORE_PAGE_MS : -WITHOUT_PAGE_MS;
}

/** `span` is a number of minutes, or the incident with enough of its past to show what normal looks like. */
export function framesIn(frames: Frames, span: string): Frames {
  const start = startOf(frames, span);
  return frames.filter(({ at }) => at >= start);
}
