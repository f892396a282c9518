import type { ExportFormat, ExportOrder } from '#shared/exports.ts';
import { RUN_TOOL } from '../../agents/llm/prompt.ts';
import { writeBundle } from '../../history/bundles/bundle.ts';
import { asciicast } from '../../history/exports/asciicast.ts';
import { trajectoryOf } from '../../history/exports/atif.ts';
import { gradebook } from '../../history/exports/csv.ts';
import type { Chunks, EpisodeSet } from '../../history/exports/episode-set.ts';
import { htmlReports } from '../../history/exports/html.ts';
import { jsonDocuments, jsonLine } from '../../history/exports/json.ts';
import { markdownReports } from '../../history/exports/markdown.ts';
import type { Section } from '../../history/exports/outline.ts';
import { reportOf } from '../../history/exports/report.ts';
import { compactDocumentOf, documentOf } from '../../history/exports/transcript.ts';
import type { Workspace } from '../workspace.ts';
import { chatLines, openAiRow, trlRow } from './chats.ts';
import { withFrames } from './frames.ts';

/** Is given at least one episode, and keeps none once it has written it. */
type Writer = (episodes: EpisodeSet, order: ExportOrder, workspace: Workspace) => Chunks;

function* reports(workspace: Workspace, episodes: EpisodeSet): Iterable<Section> {
  for (const episode of episodes) yield reportOf(withFrames(workspace, episode));
}

export const WRITERS: Record<ExportFormat, Writer> = {
  html: (episodes, _, workspace) => htmlReports(reports(workspace, episodes), episodes.length),
  md: (episodes, _, workspace) => markdownReports(reports(workspace, episodes)),
  cast: asciicast,
  csv: gradebook,
  bundle: (episodes) => writeBundle(episodes),
  json: (episodes, { ids, compact }) =>
    jsonDocuments(episodes, compact ? compactDocumentOf : documentOf, ids?.length !== 1),
  sft: (episodes, _, workspace) => chatLines(workspace, episodes, openAiRow),
  'sft-trl': (episodes, _, workspace) => chatLines(workspace, episodes, trlRow),
  *atif(episodes) {
    for (const episode of episodes) yield jsonLine(trajectoryOf(episode, RUN_TOOL));
  },
};
