import type { ExportFormat } from '#shared/api.ts';
import { call } from '../app/api.ts';
import { reportError } from '../app/notices.ts';

const MEDIA_TYPES: Record<ExportFormat, string> = { md: 'text/markdown', json: 'application/json' };

/** Offers an episode as a download. The main process asks where to save it. */
export async function exportEpisode(id: string, format: ExportFormat): Promise<void> {
  try {
    const { fileName, text } = await call('history.export', { id, format });
    const link = document.createElement('a');
    link.href = URL.createObjectURL(new Blob([text], { type: MEDIA_TYPES[format] }));
    link.download = fileName;
    link.click();
    URL.revokeObjectURL(link.href);
  } catch (error) {
    reportError(error);
  }
}
