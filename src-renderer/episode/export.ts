import type { ExportOrder, ExportPiece } from '#shared/exports.ts';
import { call } from '../app/api.ts';

function blobOf({ text, encoding }: ExportPiece): Blob {
  return new Blob([encoding === 'utf8' ? text : Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0))]);
}

/** Offers the file as a download once all of it has come. The main process asks where to save it. */
export async function exportEpisodes(order: ExportOrder): Promise<void> {
  let piece = await call('history.export', order);
  const parts = [blobOf(piece)];
  while (piece.rest !== null) {
    piece = await call('history.exportMore', { rest: piece.rest });
    parts.push(blobOf(piece));
  }
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob(parts, { type: 'application/octet-stream' }));
  link.download = piece.fileName;
  link.click();
  URL.revokeObjectURL(link.href);
}
