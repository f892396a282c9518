import type { ClassResponses } from '#shared/class.ts';
import type { ExportResponses } from '#shared/exports.ts';
import type { ForkResponses } from '#shared/forks.ts';
import { chooserFor, drawSeed, drillFor, listDrills } from './drills/catalogue.ts';
import { learningOf } from './drills/learning.ts';
import type { Handlers, MethodsOf } from './handlers.ts';
import type { LiveEpisodes } from './playing/live-episodes.ts';
import type { WhatIfJobs } from './playing/what-if-jobs.ts';
import { readSettings, saveSettings } from './settings.ts';
import type { Workspace } from './workspace.ts';

type CommonMethod = Exclude<
  MethodsOf<'drills' | 'episode' | 'history' | 'settings'>,
  keyof ForkResponses | keyof ExportResponses | keyof ClassResponses
>;

/** The calls on drills, episodes, the history and the settings. The others are answered beside the code that they use. */
export function commonHandlers(workspace: Workspace, live: LiveEpisodes, whatIfs: WhatIfJobs): Handlers<CommonMethod> {
  return {
    'drills.list': () => listDrills(workspace),
    'drills.learning': () => learningOf(workspace.library, workspace.history.attempts()),
    'episode.start': ({ drill, mode, seed = drawSeed(), lineup }) =>
      live.start(drill === undefined ? undefined : drillFor(chooserFor(workspace), drill, seed), mode, seed, lineup),
    'episode.resume': ({ id }) => live.resume(id),
    'episode.input': ({ id, input }) => live.feed(id, input),
    'episode.direct': ({ id, ...direction }) => live.direct(id, direction),
    'episode.pause': ({ id, paused }) => live.get(id).setPaused(paused),
    'episode.complete': ({ id, terminal, beforeCursor }) => live.get(id).complete(terminal, beforeCursor),
    'episode.leave': ({ id }) => live.leave(id),
    'history.list': (filter) => workspace.history.list(filter),
    'history.get': ({ id }) => workspace.history.get(id).record,
    'history.whatIf': ({ id }) => whatIfs.get(id),
    'history.tail': ({ id, known }) => workspace.history.tail(id, known),
    'history.delete': ({ ids }) => workspace.history.delete(ids),
    'history.postmortem': ({ id, postmortem }) => workspace.history.savePostmortem(id, postmortem),
    'history.annotate': ({ id, annotations }) => workspace.history.annotate(id, annotations),
    'settings.get': () => readSettings(workspace),
    'settings.set': (changes) => {
      saveSettings(workspace, changes);
      return readSettings(workspace);
    },
  };
}
