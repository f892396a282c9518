import { existsSync, statSync } from 'node:fs';
import { parseDrill } from '#engine/drills/drill.ts';
import { ENGINE_VERSION } from '#engine/episode.ts';
import type { Finding, Verified } from '#shared/class.ts';
import { Briefing } from '#shared/drill.ts';
import { BUNDLE_BYTES } from '#shared/limits.ts';
import { readBundle } from '../../history/bundles/bundle.ts';
import { type PackedEpisode, pack } from '../../history/bundles/packed-episode.ts';
import { findEpisode } from '../episodes.ts';
import { reported, UserError } from '../errors.ts';
import { readBytes } from '../files.ts';
import { buildEpisode } from '../playing/recording.ts';
import type { Workspace } from '../workspace.ts';
import { findAssignment } from './assignments-store.ts';
import { firstDifference } from './verify-rerun.ts';
import { altered, breachOf, checkDrill, unchecked } from './verify-terms.ts';

function findingOn(workspace: Workspace, packed: PackedEpisode): Finding {
  const { setup, briefing, events } = packed;
  if (setup.engineVersion !== ENGINE_VERSION)
    return unchecked(`It was played on engine version ${setup.engineVersion}, and this is version ${ENGINE_VERSION}.`);
  const assignment = findAssignment(workspace, setup.origin?.assignment?.id);
  const breach = assignment && breachOf(assignment, packed);
  if (breach) return altered(breach);
  let isReadable = false;
  try {
    const drill = parseDrill(setup.drillText, 'its drill');
    isReadable = true;
    const ofDrill = checkDrill(workspace.library, packed, drill, assignment);
    if (ofDrill.verification === 'altered') return ofDrill;
    const episode = buildEpisode(workspace.library, drill, setup);
    const untitled = (each: Briefing): string => JSON.stringify(Briefing.parse({ ...each, title: '' }));
    if (untitled(episode.briefing) !== untitled(briefing)) return altered('Its briefing is not that of its drill.');
    const difference = firstDifference(episode, events, setup);
    return difference ? { verification: 'altered', ...difference } : ofDrill;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // What else may be missing is a fleet of someone's own.
    return isReadable ? unchecked(error.message) : altered(`Its drill cannot be read: ${error.message}`);
  }
}

function verified({ id, drill, setup, events }: PackedEpisode, finding: Finding): Verified {
  const isHidden = setup.surprise && events.at(-1)?.type !== 'end';
  return { id, drill: isHidden ? null : drill, player: setup.player, ...finding };
}

/** Simulates a stored episode again, and keeps what came of it if the episode can no longer change here. */
export function verifyStored(workspace: Workspace, id: string): Verified {
  const stored = workspace.history.get(id);
  const packed = pack(stored);
  const finding = findingOn(workspace, packed);
  const { state, imported } = stored.record.summary;
  if (state === 'ended' || imported) workspace.history.classwork.saveFinding(id, packed.events.length, finding);
  return verified(packed, finding);
}

/** An episode that is damaged, was deleted meanwhile or trips the engine must not hold up those after it. */
export function verifyInBatch(workspace: Workspace, id: string): void {
  try {
    verifyStored(workspace, id);
  } catch (error) {
    workspace.history.classwork.saveFinding(id, null, unchecked(reported(error)));
  }
}

/** `subject` is the start of an id, or a bundle, which is not imported. */
export function* verifySubject(workspace: Workspace, subject: string): Generator<Verified> {
  const isFile = /^-$|[./\\]/.test(subject) || (existsSync(subject) && statSync(subject).isFile());
  if (!isFile) yield verifyStored(workspace, findEpisode(workspace, subject));
  else
    for (const packed of readBundle(readBytes(subject, BUNDLE_BYTES)).episodes)
      yield verified(packed, findingOn(workspace, packed));
}
