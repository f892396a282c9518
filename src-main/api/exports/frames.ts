import { parseDrill } from '#engine/drills/drill.ts';
import type { EpisodeEvent, LiveEvent } from '#shared/events.ts';
import type { StoredEpisode } from '../../history/stored-episode.ts';
import { UserError } from '../errors.ts';
import { rerun } from '../playing/catch-up.ts';
import { Comparison } from '../playing/comparison.ts';
import { buildEpisode } from '../playing/recording.ts';
import type { Workspace } from '../workspace.ts';

/** Keeps what the rerun emits, but for its grade. */
class Rerecording extends Comparison {
  readonly events: EpisodeEvent[] = [];

  override accepts(events: readonly LiveEvent[]): boolean {
    for (const event of events) if (event.type !== 'overflow' && event.type !== 'end') this.events.push(event);
    return super.accepts(events);
  }
}

export const hasFrames = ({ record }: StoredEpisode): boolean => record.events.some(({ type }) => type === 'frame');

/** A batch run stores no panels, so they are simulated again. An episode that no longer runs the same stays without. */
export function withFrames({ library }: Workspace, stored: StoredEpisode): StoredEpisode {
  if (hasFrames(stored)) return stored;
  const { record, setup } = stored;
  const again = new Rerecording(record.events);
  try {
    Array.from(
      rerun(buildEpisode(library, parseDrill(setup.drillText, 'the stored drill'), setup), record.events, again),
    );
  } catch (error) {
    if (error instanceof UserError) return stored;
    throw error;
  }
  if (!again.matches) return stored;
  const events = [...again.events, ...record.events.filter(({ type }) => type === 'end')];
  return { ...stored, record: { ...record, events } };
}
