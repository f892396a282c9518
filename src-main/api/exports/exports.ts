import { join, sep } from 'node:path';
import { type ExportOrder, type ExportSelection, FORMATS } from '#shared/exports.ts';
import { namePartOf } from '#shared/file-names.ts';
import type { Chunks, EpisodeSet } from '../../history/exports/episode-set.ts';
import type { History } from '../../history/history.ts';
import { UserError } from '../errors.ts';
import { isFolder, makeFolder, writeWhole } from '../files.ts';
import type { Workspace } from '../workspace.ts';
import { WRITERS } from './writers.ts';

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

export function startExport(workspace: Workspace, order: ExportOrder): Export {
  const { history } = workspace;
  const ids = selectedIds(history, order);
  if (ids.length === 0) throw new UserError('No episode matches, so nothing was exported.');
  const episodes: EpisodeSet = {
    length: ids.length,
    *[Symbol.iterator]() {
      for (const id of ids) yield history.get(id);
    },
  };
  const { extension, extensionOfSet = extension } = FORMATS[order.format];
  return {
    fileName: `${stemOf(history, ids)}.${ids.length > 1 ? extensionOfSet : extension}`,
    ids,
    chunks: WRITERS[order.format](episodes, order, workspace),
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
