import { parseDrill } from '#engine/drills/drill.ts';
import { ENGINE_VERSION } from '#engine/episode.ts';
import { whatIfOf } from '#engine/what-if/what-if.ts';
import { unavailable, type WhatIf } from '#shared/what-if.ts';
import type { StoredEpisode } from '../../history/stored-episode.ts';
import { reported } from '../errors.ts';
import type { Workspace } from '../workspace.ts';
import { episodeSetupOf } from './recording.ts';

const CARRIED = 'It came with the imported episode, and could not be simulated again here.';

function simulate({ library }: Workspace, { setup, record }: StoredEpisode): WhatIf {
  if (setup.engineVersion !== ENGINE_VERSION)
    return unavailable(
      `It was played on engine version ${setup.engineVersion}, and this is version ${ENGINE_VERSION}.`,
    );
  try {
    return whatIfOf(episodeSetupOf(library, parseDrill(setup.drillText, 'the stored drill'), setup), record.events);
  } catch (error) {
    // Neither a missing fleet nor a bug of ours may take the rest of a debrief or an export with it.
    return unavailable(reported(error));
  }
}

/** The one that was simulated in this data folder, if any. A bundle's word is not taken for it. */
export function ownWhatIf({ history }: Workspace, id: string): WhatIf | undefined {
  const kept = history.whatIfs.get(id);
  return kept?.carried ? undefined : kept?.whatIf;
}

/** Simulates and stores it if need be, which may take seconds. */
export function whatIfFor(workspace: Workspace, id: string): WhatIf {
  const own = ownWhatIf(workspace, id);
  if (own) return own;
  const stored = workspace.history.get(id);
  const whatIf = simulate(workspace, stored);
  if (whatIf.state === 'computed') workspace.history.whatIfs.save(id, whatIf);
  else if (stored.whatIf) return { ...stored.whatIf, caveats: [...stored.whatIf.caveats, CARRIED] };
  return whatIf;
}
