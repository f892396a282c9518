import { judgementsIn } from '#shared/advice.ts';
import type { ExportFormat } from '#shared/api.ts';
import { jsonText } from '#shared/escapes.ts';
import type { StoredEpisode } from '../history.ts';
import { markdownReport } from './report.ts';
import { documentOf } from './transcript.ts';

/** One episode is a JSON object and several are an array. Markdown reports follow one another. */
export function exportText(episodes: StoredEpisode[], format: ExportFormat): string {
  switch (format) {
    case 'md':
      return episodes.map(({ record, trace }) => markdownReport(record, judgementsIn(trace.calls))).join('\n');
    case 'json': {
      const documents = episodes.map(documentOf);
      return jsonText(documents.length === 1 ? documents[0] : documents);
    }
  }
}

export function exportFileName({ record: { summary } }: StoredEpisode, format: ExportFormat): string {
  const drill = (summary.drill ?? 'surprise').replace(/[^\w-]/g, '_');
  return `brownout-${drill}-${summary.id}.${format}`;
}
