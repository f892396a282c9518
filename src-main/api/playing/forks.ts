import { parseDrill } from '#engine/drills/drill.ts';
import type { LiveEvent } from '#shared/events.ts';
import { type ForkResponses, lastOpenStep, whyNotForkable } from '#shared/forks.ts';
import { bothOf, type MatchRecord, type Pair } from '#shared/match.ts';
import { isTeam, type Lineup, PERSON, playersOf } from '#shared/team.ts';
import type { StoredEpisode } from '../../history/stored-episode.ts';
import { UsageError, UserError } from '../errors.ts';
import type { Handlers } from '../handlers.ts';
import type { Workspace } from '../workspace.ts';
import type { Cast } from './cast.ts';
import { catchUp } from './catch-up.ts';
import { Comparison } from './comparison.ts';
import { logUpTo } from './fork-point.ts';
import type { LiveEpisodes } from './live-episodes.ts';
import { buildEpisode, type Recording, recordFrom, type Setup } from './recording.ts';

/** A fork's log is what its own run emitted, so it has frames even where its parent kept none. */
class Retelling extends Comparison {
  readonly events: LiveEvent[] = [];

  override accepts(events: readonly LiveEvent[]): boolean {
    for (const event of events) if (event.type !== 'overflow') this.events.push(event);
    return super.accepts(events);
  }
}

/** The parent's terms, as far as its outputs depend on them. From here on someone is at the window, with a person's step limit. */
function setupOfFork({ record, setup }: StoredEpisode, step: number, { name, lineup }: Cast): Setup {
  const { drillText: _text, engineVersion: _version, origin, ...terms } = setup;
  const unattendedSteps = Math.min(step, setup.attended ? (origin?.fork?.unattendedSteps ?? 0) : step);
  return {
    ...terms,
    // With nobody there, going on call did not start the live clock.
    mode: setup.mode === 'on-call' && record.briefing.clock === 'turn' ? 'practice' : setup.mode,
    attended: true,
    contest: undefined,
    maxSteps: undefined,
    player: name,
    lineup,
    origin: {
      fork: { parent: record.summary.id, step, ...(unattendedSteps > 0 ? { unattendedSteps } : {}) },
      ...(origin?.assisted ? { assisted: true } : {}),
    },
  };
}

function refuseIfUnfit({ record }: StoredEpisode, step: number, lineup: Lineup): void {
  const refusal = whyNotForkable(record);
  if (refusal !== null) throw new UserError(refusal);
  const last = lastOpenStep(record.events);
  if (step > last) throw new UsageError(`This episode can be forked up to step ${last}, not after step ${step}.`);
  if (isTeam(lineup) !== isTeam(record.lineup))
    throw new UsageError(
      isTeam(lineup)
        ? 'One player played this, so a team cannot go on with it.'
        : 'A team played this, so name a player for each seat.',
    );
}

/** Stores nothing unless the parent still simulates the same. */
async function recordFork(workspace: Workspace, parent: StoredEpisode, step: number, cast: Cast): Promise<Recording> {
  const drill = parseDrill(parent.setup.drillText, 'the stored drill');
  const setup = setupOfFork(parent, step, cast);
  const episode = buildEpisode(workspace.library, drill, setup);
  const log = logUpTo(parent.record.events, step);
  const retelling = new Retelling(log);
  const differsAt = await catchUp(episode, log, retelling);
  if (episode.scorecard) throw new UserError(`The drill was over after step ${step}. Fork it at an earlier step.`);
  if (differsAt !== null)
    throw new UserError(
      `This episode now simulates differently from step ${differsAt} on, so it cannot be forked there or later.`,
    );
  return recordFrom(workspace, drill, setup, episode, retelling.events);
}

function comparisonOf({ history }: Workspace, ids: Pair<string>): MatchRecord {
  if (ids[0] === ids[1]) throw new UsageError('Choose two different episodes to compare.');
  const records = bothOf(ids, (id) => history.get(id).record);
  const sides = bothOf(records, ({ summary }) => summary);
  if (sides.some(({ drill }) => drill === null))
    throw new UserError('A surprise drill can be compared only once it has ended.');
  if (sides[0].drill !== sides[1].drill) throw new UsageError('Only episodes of the same drill can be compared.');
  const crashed = bothOf(sides, ({ outcome }) => outcome === 'unscored');
  return {
    summary: { id: ids.join(' '), startedAt: sides[1].startedAt, sides, crashed },
    records,
    stored: [true, true],
  };
}

const byPerson = (lineup: Lineup): Lineup =>
  Object.fromEntries(playersOf(lineup).map(([seat]) => [seat, PERSON])) as Lineup;

export function forkHandlers(workspace: Workspace, live: LiveEpisodes): Handlers<keyof ForkResponses> {
  return {
    async 'episode.fork'({ id, step, lineup: chosen }) {
      const parent = workspace.history.get(id);
      const lineup = chosen ?? byPerson(parent.record.lineup);
      refuseIfUnfit(parent, step, lineup);
      const cast = live.cast(lineup, parent.setup.seed);
      return live.carryOn(await recordFork(workspace, parent, step, cast), cast, parent.record.summary.drill ?? '');
    },
    'history.compare': ({ ids }) => comparisonOf(workspace, ids),
  };
}
