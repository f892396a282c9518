import { type Drill, kindsOf } from '#engine/drills/drill.ts';
import { ENGINE_VERSION, Episode, type EpisodeSetup } from '#engine/episode.ts';
import type { LiveEvent } from '#shared/events.ts';
import { isTeam } from '#shared/team.ts';
import type { Recorder } from '../../history/recorder.ts';
import type { StoredSetup } from '../../history/stored-episode.ts';
import { SURPRISE_TITLE } from '../../history/summary.ts';
import type { Library } from '../library.ts';
import type { Workspace } from '../workspace.ts';

export type Setup = Omit<StoredSetup, 'drillText' | 'engineVersion'>;

export interface Recording {
  id: string;
  episode: Episode;
  recorder: Recorder;
  /** What the log holds so far. */
  opening: readonly LiveEvent[];
}

export function episodeSetupOf(library: Library, drill: Drill, setup: Setup): EpisodeSetup {
  const { seed, mode, attended, root, player, surprise, lineup, contest, maxSteps } = setup;
  // The engine never learns a surprise's title, so no command can print it.
  const shown = surprise ? { ...drill, title: SURPRISE_TITLE } : drill;
  return {
    drill: shown,
    fleet: library.fleet(drill.fleet),
    seed,
    mode,
    attended,
    root,
    actor: player,
    team: isTeam(lineup),
    contest,
    cluesSuffice: setup.origin?.resolvesItself,
    reportsProgress: mode !== 'exam',
    maxSteps,
    unattendedSteps: setup.origin?.fork?.unattendedSteps,
    maxMs: setup.maxMs,
  };
}

export const buildEpisode = (library: Library, drill: Drill, setup: Setup): Episode =>
  new Episode(episodeSetupOf(library, drill, setup));

/** A new episode, in the history up to its first prompt. */
export function startRecording(workspace: Workspace, drill: Drill, setup: Setup, keepsFrames = true): Recording {
  const episode = buildEpisode(workspace.library, drill, setup);
  return recordFrom(workspace, drill, setup, episode, episode.drain(), keepsFrames);
}

/** Adds an episode to the history, with all that it has emitted so far. */
export function recordFrom(
  { history }: Workspace,
  drill: Drill,
  setup: Setup,
  episode: Episode,
  opening: readonly LiveEvent[],
  keepsFrames = true,
): Recording {
  const { id, recorder } = history.create({
    drill: drill.id,
    title: drill.title,
    fleet: drill.fleet,
    level: drill.level,
    faults: kindsOf(drill),
    setup: { ...setup, drillText: drill.source, engineVersion: ENGINE_VERSION },
    briefing: episode.briefing,
    keepsFrames,
    events: opening,
  });
  return { id, episode, recorder, opening };
}
