import type { ExportFormat, ExportPiece, ExportSelection } from '#shared/exports.ts';
import { call } from '../app/api.ts';

export interface Wish {
  format: ExportFormat | 'pdf';
  compact?: true;
}

function blobOf({ text, encoding }: ExportPiece): Blob {
  return new Blob([encoding === 'utf8' ? text : Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0))]);
}

/** Offers the file as a download once all of it has come. The main process asks where to save it. */
export async function exportEpisodes(
  selection: ExportSelection,
  { format, compact }: Wish,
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
  if (signal?.aborted) return;
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob(parts, { type: 'application/octet-stream' }));
  link.download = piece.fileName;
  link.click();
  URL.revokeObjectURL(link.href);
}
