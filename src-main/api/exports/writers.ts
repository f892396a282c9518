import { judgementsIn } from '#shared/advice.ts';
import type { ExportFormat, ExportOrder } from '#shared/exports.ts';
import { writeBundle } from '../../history/bundles/bundle.ts';
import type { Chunks, EpisodeSet } from '../../history/exports/episode-set.ts';
import { jsonDocuments } from '../../history/exports/json.ts';
import { markdownReport } from '../../history/exports/report.ts';
import { documentOf } from '../../history/exports/transcript.ts';
import type { Workspace } from '../workspace.ts';

/** Is given at least one episode, and keeps none once it has written it. */
type Writer = (episodes: EpisodeSet, order: ExportOrder, workspace: Workspace) => Chunks;

export const WRITERS: Record<ExportFormat, Writer> = {
  *md(episodes) {
    for (const { record, trace } of episodes) yield `${markdownReport(record, judgementsIn(trace.calls))}\n`;
  },
  bundle: (episodes) => writeBundle(episodes),
  json: (episodes, { ids }) => jsonDocuments(episodes, documentOf, ids?.length !== 1),
};
