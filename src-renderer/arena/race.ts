import type { EpisodeEvent, EventOf } from '#shared/events.ts';
import { bothOf, type Pair, type Side } from '#shared/match.ts';

type Frames = readonly EventOf<'frame'>[];

/** How much of the time before the page is drawn. */
const LEAD_IN_MS = 60_000;

/** Two logs as one, in the order of simulated time, with the side that each event came from. */
export function interleave([a, b]: Pair<readonly EpisodeEvent[]>): { events: EpisodeEvent[]; sides: Side[] } {
  const timed = bothOf([a, b], (log, side) => {
    let at = 0;
    let inputs = 0;
    return log.map((event) => {
      if (event.at > at) inputs = 0;
      at = Math.max(at, event.at);
      if (event.type === 'input' && event.input.kind !== 'resize') inputs++;
      return { event, side, at, inputs };
    });
  });
  // Within one instant, both sides show their prompt before either types.
  const merged = timed.flat().sort((x, y) => x.at - y.at || x.inputs - y.inputs);
  return { events: merged.map(({ event }) => event), sides: merged.map(({ side }) => side) };
}

/** Both sides' errors on one time axis. A line ends where its side has got to. */
export function errorsOf(sides: Pair<Frames>): { times: number[]; values: Pair<(number | null)[]> } {
  const all = sides.flatMap((frames) => frames.map(({ at }) => at));
  const times = [...new Set(all.filter((at) => at >= -LEAD_IN_MS))].sort((a, b) => a - b);
  const values = bothOf(sides, (frames) => {
    let next = 0;
    return times.map((at) => {
      while ((frames[next]?.at ?? Number.POSITIVE_INFINITY) < at) next++;
      return frames[next]?.frame.errors ?? null;
    });
  });
  return { times, values };
}
