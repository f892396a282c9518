import type { Episode } from '#engine/episode.ts';
import { hash } from '#engine/world/chance.ts';
import { type Lineup, PERSON, playersOf, SCRIPT, type Seat } from '#shared/team.ts';
import type { Player } from '../../agents/driver.ts';
import { hire, lineupOf, UnknownAgent } from '../../agents/roster.ts';
import { scriptAgent } from '../../agents/script.ts';
import { Session } from '../../inference/session.ts';
import { UsageError } from '../errors.ts';
import { type Entry, ledgerOf } from '../models/inference.ts';
import { RESOURCES } from '../places.ts';
import type { Workspace } from '../workspace.ts';

/** Who plays one episode, ready to be seated in it. */
export interface Cast {
  /** What the history calls them. */
  name: string;
  lineup: Lineup;
  seat(episode: Episode, entry: Entry): Map<Seat, Player>;
}

function refusingUnknown<Value>(make: () => Value): Value {
  try {
    return make();
  } catch (error) {
    throw error instanceof UnknownAgent ? new UsageError(error.message) : error;
  }
}

/** `draw` sets the agents' own chance. They get a hash of it, since an episode's seed would tell them about the drill. */
export function castOfLineup(workspace: Workspace, name: string, lineup: Lineup, draw: number): Cast {
  const hiring = { seed: hash(draw, 'agent'), folders: [workspace.dataFolder, RESOURCES] };
  const models = new Session(workspace.inference);
  const seat = refusingUnknown(() => hire(lineup, hiring, models));
  return {
    name,
    lineup,
    seat(episode, entry) {
      models.open(ledgerOf(workspace, entry));
      return seat(episode);
    },
  };
}

/** For a name that `--agent` takes. */
export function castOfAgent(workspace: Workspace, name: string, draw: number): Cast {
  const lineup = refusingUnknown(() => lineupOf(name));
  if (playersOf(lineup).some(([, player]) => player === PERSON))
    throw new UsageError('A person can only play in the app.');
  return castOfLineup(workspace, name, lineup, draw);
}

export function castOfScript(script: string): Cast {
  return {
    name: SCRIPT,
    lineup: { solo: SCRIPT },
    seat: () => new Map([['solo', { name: SCRIPT, agent: scriptAgent(script) }]]),
  };
}
