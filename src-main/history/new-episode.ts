import type { Database } from 'better-sqlite3';
import type { Briefing } from '#shared/drill.ts';
import type { LiveEvent } from '#shared/events.ts';
import { isAllAgents, isAlone } from '#shared/team.ts';
import type { StoredSetup } from './stored-episode.ts';

export interface NewEpisode {
  drill: string;
  title: string;
  fleet: string;
  level: number;
  /** The kinds of the drill's faults. */
  faults: readonly string[];
  setup: StoredSetup;
  briefing: Briefing;
  keepsFrames: boolean;
  /** The start of the log, committed with the episode. */
  events: readonly LiveEvent[];
}

const ADD_EPISODE = `
  INSERT INTO episodes (
    id, drill, title, fleet, level, faults, surprise, seed, mode, attended, alone, helped_steps, player,
    started_at, writer, origin, profile)
  VALUES (
    :id, :drill, :title, :fleet, :level, :faults, :surprise, :seed, :mode, :attended, :alone, :helpedSteps, :player,
    :startedAt, :writer, :origin, (SELECT value FROM settings WHERE name = 'profile'))`;
const ADD_SETUP = `
  INSERT INTO setups (episode, drill_text, engine_version, root, lineup, briefing)
  VALUES (:episode, :drillText, :engineVersion, :root, :lineup, :briefing)`;

/** Adds all but its events, and gives its row's number. */
export function insertEpisode(database: Database, id: string, writer: string, episode: NewEpisode): number {
  const { drill, title, fleet, level, faults, setup, briefing } = episode;
  const { drillText, engineVersion, seed, mode, attended, player, lineup, origin = {} } = setup;
  const { lastInsertRowid } = database.prepare(ADD_EPISODE).run({
    id,
    drill,
    title,
    fleet,
    level,
    faults: faults.join(' '),
    surprise: Number(setup.surprise),
    seed,
    mode,
    attended: Number(attended),
    alone: Number(attended && isAlone(lineup) && !setup.contest && !origin.fork && !origin.room),
    helpedSteps: attended && isAllAgents(lineup) ? 0 : null,
    player,
    startedAt: new Date().toISOString(),
    writer,
    origin: JSON.stringify(origin),
  });
  const number = Number(lastInsertRowid);
  database.prepare(ADD_SETUP).run({
    episode: number,
    drillText,
    engineVersion,
    root: Number(setup.root),
    lineup: JSON.stringify(lineup),
    briefing: JSON.stringify(briefing),
  });
  return number;
}
