import { join, sep } from 'node:path';
import { type ExportFormat, type ExportOrder, type ExportSelection, FORMATS } from '#shared/exports.ts';
import { namePartOf } from '#shared/file-names.ts';
import { WHAT_IF_EXPORT_EPISODES } from '#shared/limits.ts';
import { unavailable, type WhatIf } from '#shared/what-if.ts';
import type { Chunks, EpisodeSet } from '../../history/exports/episode-set.ts';
import type { History } from '../../history/history.ts';
import type { StoredEpisode } from '../../history/stored-episode.ts';
import { UserError } from '../errors.ts';
import { isFolder, makeFolder, writeWhole } from '../files.ts';
import { ownWhatIf, whatIfFor } from '../playing/what-if.ts';
import type { Workspace } from '../workspace.ts';
import { WRITERS } from './writers.ts';

const WITH_WHAT_IF: readonly ExportFormat[] = ['html', 'md', 'json'];
const TOO_MANY = `An export of more than ${WHAT_IF_EXPORT_EPISODES} episodes simulates none. Open this one's debrief, or export it alone.`;

export interface Export {
  fileName: string;
  ids: string[];
  /** Written as they are read, once. */
  chunks: Chunks;
}

/** In the order of `ids`, or else oldest first. */
function selectedIds(history: History, { ids, filter = {} }: ExportSelection): string[] {
  if (!ids) return history.ids(filter);
  if (Object.values(filter).every((value) => value === undefined)) return [...new Set(ids)];
  const passing = new Set(history.ids(filter));
  return [...new Set(ids)].filter((id) => passing.has(id));
}

/** Nothing that a user wrote can make it a path. */
function stemOf(history: History, [first = '', ...others]: string[]): string {
  if (others.length > 0) return `brownout-${others.length + 1}-episodes`;
  const { drill, player } = history.get(first).record.summary;
  const episode = `${(drill ?? 'surprise').slice(0, 48)}-${first}`.replace(/[^\w-]/g, '_');
  return `brownout-${namePartOf(player)}-${episode}`;
}

/** The episodes whose what-ifs an export wants. A large one makes do with those that are stored. */
export function wantingWhatIfs({ history }: Workspace, order: ExportOrder): string[] {
  const ids = WITH_WHAT_IF.includes(order.format) ? selectedIds(history, order) : [];
  return ids.length > WHAT_IF_EXPORT_EPISODES ? [] : ids;
}

/** Without `whatIfs`, they are simulated here as the export is read. */
export function startExport(workspace: Workspace, order: ExportOrder, whatIfs?: ReadonlyMap<string, WhatIf>): Export {
  const { history } = workspace;
  const ids = selectedIds(history, order);
  if (ids.length === 0) throw new UserError('No episode matches, so nothing was exported.');
  const episodes: EpisodeSet = {
    length: ids.length,
    *[Symbol.iterator]() {
      for (const id of ids) yield history.get(id);
    },
  };
  const whatIfOf = ({ record: { summary } }: StoredEpisode): WhatIf => {
    const known = whatIfs?.get(summary.id) ?? ownWhatIf(workspace, summary.id);
    return known ?? (ids.length > WHAT_IF_EXPORT_EPISODES ? unavailable(TOO_MANY) : whatIfFor(workspace, summary.id));
  };
  const { extension, extensionOfSet = extension } = FORMATS[order.format];
  return {
    fileName: `${stemOf(history, ids)}.${ids.length > 1 ? extensionOfSet : extension}`,
    ids,
    chunks: WRITERS[order.format](episodes, order, workspace, whatIfOf),
  };
}

/** A path that is a folder, or ends like one, gets a file for each episode. */
export function exportToPath(workspace: Workspace, order: ExportOrder, path: string): void {
  const { ids, chunks } = startExport(workspace, order);
  if (!path.endsWith('/') && !path.endsWith(sep) && !isFolder(path)) {
    writeWhole(path, chunks);
    return;
  }
  makeFolder(path);
  for (const id of ids) {
    const one = startExport(workspace, { ...order, ids: [id], filter: undefined });
    writeWhole(join(path, one.fileName), one.chunks);
  }
}
