import type { ExportFormat, ExportPiece, ExportSelection } from '#shared/exports.ts';
import { call } from '../app/api.ts';
import { bytesOf, offerFile } from '../app/files.ts';

export interface Wish {
  format: ExportFormat | 'pdf';
  compact?: true;
  /** In place of the usual one. */
  fileName?: string;
}

function blobOf({ text, encoding }: ExportPiece): Blob {
  return new Blob([encoding === 'utf8' ? text : bytesOf(text)]);
}

/** Offers the file as a download once all of it has come. */
export async function exportEpisodes(
  selection: ExportSelection,
  { format, compact, fileName }: Wish,
  signal?: AbortSignal,
): Promise<void> {
  let piece = await (format === 'pdf'
    ? call('history.exportPdf', selection)
    : call('history.export', { ...selection, format, compact }));
  const parts = [blobOf(piece)];
  while (piece.rest !== null && !signal?.aborted) {
    piece = await call('history.exportMore', { rest: piece.rest });
    parts.push(blobOf(piece));
  }
  if (!signal?.aborted) offerFile(fileName ?? piece.fileName, parts);
}
