import type { Drill } from '#engine/drills/drill.ts';
import { ENGINE_VERSION } from '#engine/episode.ts';
import type { EpisodeSummary } from '#shared/api.ts';
import { SCRIPT_FILE_BYTES } from '#shared/limits.ts';
import { bothOf, type Contestant, type MatchRecord, type MatchSummary, type Pair } from '#shared/match.ts';
import { seatsOfPerson } from '#shared/team.ts';
import { chooserFor, drawSeed, drillFor } from '../drills/catalogue.ts';
import { findEpisode } from '../episodes.ts';
import { UsageError, UserError } from '../errors.ts';
import { readText } from '../files.ts';
import type { Handlers, MethodsOf } from '../handlers.ts';
import type { Workspace } from '../workspace.ts';
import { type Cast, castOfAgent, castOfScript } from './cast.ts';
import { LiveEpisodes } from './live-episodes.ts';

/** Those who are to play, or the id of an episode that has been played. */
type Entrant = Cast | string;

const SCRIPT_PREFIX = 'script:';
const EPISODE_PREFIX = 'episode:';

/** Reads a name from the command line: what `--agent` takes, `script:FILE` or `episode:ID`. */
export function contestantNamed(workspace: Workspace, name: string): Contestant {
  if (name.startsWith(SCRIPT_PREFIX))
    return { kind: 'script', text: readText(name.slice(SCRIPT_PREFIX.length), SCRIPT_FILE_BYTES) };
  if (name.startsWith(EPISODE_PREFIX))
    return { kind: 'episode', id: findEpisode(workspace, name.slice(EPISODE_PREFIX.length)) };
  return { kind: 'lineup', lineup: castOfAgent(workspace, name, 0).lineup };
}

/** The seed that a stored contestant binds the match to. */
export function seedOfStored({ history }: Workspace, contestants: Pair<Contestant>): number | undefined {
  const stored = contestants.find((contestant) => contestant.kind === 'episode');
  return stored && history.get(stored.id).setup.seed;
}

function rivalsOn({ history }: Workspace, drill: Drill): EpisodeSummary[] {
  return history.matches.rivals(drill.id, drill.source, ENGINE_VERSION);
}

function whyUnfit({ history }: Workspace, id: string, drill: Drill, seed: number): string | null {
  const { record, setup } = history.get(id);
  const { summary, briefing } = record;
  if (summary.score === null) return summary.state === 'ended' ? 'it is unscored' : 'it is unfinished';
  if (summary.drill !== drill.id || summary.seed !== seed)
    return `it is of ${summary.drill} with seed ${summary.seed}, not of ${drill.id} with seed ${seed}`;
  if (briefing.clock !== 'turn') return 'it was played on the live clock';
  if (setup.drillText !== drill.source || setup.engineVersion !== ENGINE_VERSION)
    return 'the drill or the simulator has changed since';
  return null;
}

/** Stores nothing, so that a bad contestant on either side leaves no trace. */
function enter(workspace: Workspace, live: LiveEpisodes, contestant: Contestant, drill: Drill, seed: number): Entrant {
  if (contestant.kind === 'lineup') return live.cast(contestant.lineup, seed);
  if (contestant.kind === 'script') return castOfScript(contestant.text);
  const reason = whyUnfit(workspace, contestant.id, drill, seed);
  if (reason !== null) throw new UsageError(`Episode ${contestant.id} cannot be a contestant: ${reason}.`);
  return contestant.id;
}

/** Sets both sides going, each in a world of its own. A side with no person in it plays just as in `brownout run`. */
function startMatch(
  { history }: Workspace,
  live: LiveEpisodes,
  { drill, seed, entrants, speed }: { drill: Drill; seed: number; entrants: Pair<Entrant>; speed?: number },
): MatchSummary {
  const launched: string[] = [];
  try {
    const episodes = bothOf(entrants, (entrant) => {
      if (typeof entrant === 'string') return entrant;
      const attended = seatsOfPerson(entrant.lineup).length > 0;
      const id = live.launch(
        drill,
        entrant,
        { seed, mode: 'practice', attended, surprise: false, contest: true },
        speed,
      );
      launched.push(id);
      return id;
    });
    return history.matches.create(
      episodes,
      bothOf(entrants, (entrant) => typeof entrant === 'string'),
    );
  } catch (error) {
    for (const id of launched) live.leave(id);
    throw error;
  }
}

function matchRecord({ history }: Workspace, id: string): MatchRecord {
  const { summary, stored } = history.matches.get(id);
  return { summary, stored, records: bothOf(summary.sides, (side) => history.get(side.id).record) };
}

/** Plays a match with no person in it to its end, as fast as it goes. */
export async function playMatch(
  workspace: Workspace,
  drill: Drill,
  seed: number,
  contestants: Pair<Contestant>,
): Promise<MatchRecord> {
  const over = Promise.withResolvers<void>();
  const failures: string[] = [];
  let playing = contestants.filter(({ kind }) => kind !== 'episode').length;
  const live = new LiveEpisodes(workspace, (push) => {
    if (push.kind === 'failed') failures.push(push.error);
    const hasEnded =
      push.kind === 'failed' || (push.kind === 'events' && push.events.some(({ type }) => type === 'end'));
    if (hasEnded && --playing === 0) over.resolve();
  });
  const entrants = bothOf(contestants, (contestant) => enter(workspace, live, contestant, drill, seed));
  const { id } = startMatch(workspace, live, { drill, seed, entrants, speed: Number.POSITIVE_INFINITY });
  if (playing > 0) await over.promise;
  if (failures.length > 0) throw new UserError(failures.join('\n'));
  return matchRecord(workspace, id);
}

export function matchHandlers(workspace: Workspace, live: LiveEpisodes): Handlers<MethodsOf<'match'>> {
  return {
    'match.start': ({ drill: name, contestants, seed = seedOfStored(workspace, contestants) ?? drawSeed() }) => {
      const drill = drillFor(chooserFor(workspace), name, seed);
      const entrants = bothOf(contestants, (contestant) => enter(workspace, live, contestant, drill, seed));
      return startMatch(workspace, live, { drill, seed, entrants });
    },
    'match.get': ({ id }) => matchRecord(workspace, id),
    'match.list': ({ limit }) => workspace.history.matches.list(limit),
    'match.delete': ({ id }) => workspace.history.matches.delete(id),
    'match.rivals': ({ drill }) => rivalsOn(workspace, workspace.library.drill(drill, 0)),
  };
}
