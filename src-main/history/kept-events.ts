import type { EpisodeEvent, EventOf, LiveEvent } from '#shared/events.ts';
import type { Origin } from '#shared/origin.ts';
import { type Frame, isFailing } from '#shared/panels.ts';

/** While nothing changes colour, an outside client's episode keeps a frame this often, in simulated time. */
const SPARSE_FRAME_MS = 20_000;

/** Says of each of one episode's events, in order, whether it belongs in the log. */
export type EventFilter = (event: LiveEvent) => event is EpisodeEvent;

const isAlike = <Item>(a: readonly Item[], b: readonly Item[], key: keyof Item): boolean =>
  a.length === b.length && a.every((item, index) => item[key] === b[index]?.[key]);

const looksAlike = (a: Frame, b: Frame): boolean =>
  isFailing(a) === isFailing(b) &&
  isAlike(a.services, b.services, 'status') &&
  isAlike(a.services, b.services, 'role') &&
  isAlike(a.links, b.links, 'status') &&
  isAlike(a.alerts, b.alerts, 'summary');

/** Frames are most of the cost of recording. Batch runs keep none, and outside clients' episodes keep few. */
export function eventFilter(keepsFrames: boolean, { protocol }: Origin = {}): EventFilter {
  let kept: EventOf<'frame'> | undefined;
  return (event): event is EpisodeEvent => {
    if (event.type !== 'frame') return event.type !== 'overflow';
    if (!keepsFrames || !protocol) return keepsFrames;
    if (kept && event.at - kept.at < SPARSE_FRAME_MS && looksAlike(kept.frame, event.frame)) return false;
    kept = event;
    return true;
  };
}
