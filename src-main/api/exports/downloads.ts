import { randomUUID } from 'node:crypto';
import { type ExportOrder, type ExportPiece, type ExportResponses, FORMATS } from '#shared/exports.ts';
import { PDF_EPISODES } from '#shared/limits.ts';
import { UserError } from '../errors.ts';
import type { Handlers } from '../handlers.ts';
import type { WhatIfJobs } from '../playing/what-if-jobs.ts';
import type { Workspace } from '../workspace.ts';
import { type Export, startExport, wantingWhatIfs } from './exports.ts';

/** A piece ends at either, so that a drill in progress is not held up for long. */
const PIECE_BYTES = 4 * 1024 * 1024;
const PIECE_CHUNKS = 50;
/** A page that is closed never asks for the rest. */
const KEPT_DOWNLOADS = 8;

interface Download extends Pick<ExportPiece, 'fileName' | 'encoding'> {
  chunks: Iterator<string | Uint8Array>;
}

export function exportHandlers(workspace: Workspace, whatIfs: WhatIfJobs): Handlers<keyof ExportResponses> {
  const unfinished = new Map<string, Download>();

  const start = async (order: ExportOrder): Promise<Export> =>
    startExport(workspace, order, await whatIfs.getAll(wantingWhatIfs(workspace, order)));

  function nextPiece(download: Download): ExportPiece {
    const { fileName, encoding, chunks } = download;
    const taken: Buffer[] = [];
    let rest: string | null = randomUUID();
    for (let bytes = 0; rest && bytes < PIECE_BYTES && taken.length < PIECE_CHUNKS; ) {
      const { done, value } = chunks.next();
      if (done) rest = null;
      else {
        taken.push(Buffer.from(value));
        bytes += value.length;
      }
    }
    if (rest) unfinished.set(rest, download);
    for (const old of [...unfinished.keys()].slice(0, -KEPT_DOWNLOADS)) unfinished.delete(old);
    return { fileName, encoding, rest, text: Buffer.concat(taken).toString(encoding) };
  }

  return {
    'history.export': async ({ id, ...order }) => {
      const { fileName, chunks } = await start(id ? { ...order, ids: [id] } : order);
      const encoding = FORMATS[order.format].binary ? 'base64' : 'utf8';
      return nextPiece({ fileName, encoding, chunks: chunks[Symbol.iterator]() });
    },
    'history.exportPdf': async (selection) => {
      if (!workspace.printer) throw new UserError('Only the app makes a PDF. Export the web page, and print that.');
      const { fileName, ids, chunks } = await start({ ...selection, format: 'html' });
      if (ids.length > PDF_EPISODES)
        throw new UserError(`A PDF holds at most ${PDF_EPISODES} episodes, and these are ${ids.length}. Choose fewer.`);
      const pdf = await workspace.printer([...chunks].join(''));
      return nextPiece({ fileName: fileName.replace(/html$/, 'pdf'), encoding: 'base64', chunks: [pdf].values() });
    },
    'history.exportMore': ({ rest }) => {
      const download = unfinished.get(rest);
      if (!download) throw new UserError('This export is no longer under way. Start it again.');
      unfinished.delete(rest);
      return nextPiece(download);
    },
  };
}
