import type { ExportFormat, ExportOrder } from '#shared/exports.ts';
import type { WhatIf } from '#shared/what-if.ts';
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
import type { StoredEpisode } from '../../history/stored-episode.ts';
import type { Workspace } from '../workspace.ts';
import { chatLines, openAiRow, trlRow } from './chats.ts';
import { withFrames } from './frames.ts';

/** Is given at least one episode, and keeps none once it has written it. */
type Writer = (episodes: EpisodeSet, order: ExportOrder, workspace: Workspace, whatIfOf: WhatIfOf) => Chunks;
type WhatIfOf = (episode: StoredEpisode) => WhatIf;

function* reports(workspace: Workspace, episodes: EpisodeSet, whatIfOf: WhatIfOf): Iterable<Section> {
  for (const episode of episodes) yield reportOf(withFrames(workspace, episode), whatIfOf(episode));
}

export const WRITERS: Record<ExportFormat, Writer> = {
  html: (episodes, _, workspace, whatIfOf) => htmlReports(reports(workspace, episodes, whatIfOf), episodes.length),
  md: (episodes, _, workspace, whatIfOf) => markdownReports(reports(workspace, episodes, whatIfOf)),
  cast: asciicast,
  csv: gradebook,
  bundle: (episodes) => writeBundle(episodes),
  json: (episodes, { ids, compact }, _, whatIfOf) => {
    const write = compact ? compactDocumentOf : documentOf;
    return jsonDocuments(episodes, (episode) => write(episode, whatIfOf(episode)), ids?.length !== 1);
  },
  sft: (episodes, _, workspace) => chatLines(workspace, episodes, openAiRow),
  'sft-trl': (episodes, _, workspace) => chatLines(workspace, episodes, trlRow),
  *atif(episodes) {
    for (const episode of episodes) yield jsonLine(trajectoryOf(episode, RUN_TOOL));
  },
};
