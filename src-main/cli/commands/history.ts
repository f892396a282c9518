import type { Command } from 'commander';
import type { EpisodeSummary } from '#shared/api.ts';
import { markedName } from '#shared/credit.ts';
import { listEpisodes } from '../../api/episodes.ts';
import type { Workspace } from '../../api/workspace.ts';
import { jsonOption, parseCount } from '../arguments.ts';
import { columns } from '../layout.ts';
import { print, printJson } from '../output.ts';

interface Options {
  search?: string;
  limit?: number;
  json?: true;
}

const HEADINGS = ['ID', 'STARTED (UTC)', 'DRILL', 'SEED', 'PLAYER', 'RESULT', 'SCORE', 'STEPS'];

export function addHistory(program: Command, workspace: Workspace): void {
  program
    .command('history')
    .description('list the stored episodes, newest first')
    .option('--search <text>', 'only those whose drill, title or player holds this text')
    .option('--limit <n>', 'only the newest n', parseCount)
    .addOption(jsonOption())
    .action((options: Options) => showHistory(workspace, options));
}

function showHistory(workspace: Workspace, { search, limit, json }: Options): void {
  const episodes = listEpisodes(workspace, search, limit);
  if (json) printJson(episodes);
  else if (episodes.length > 0) print(columns([HEADINGS, ...episodes.map(rowOf)]));
  else print(search ? 'No episode matches.' : 'No episodes yet. `brownout drills` lists what there is to play.');
}

function rowOf(episode: EpisodeSummary): string[] {
  const { id, startedAt, drill, title, seed, outcome, state, score, steps } = episode;
  const minute = startedAt.slice(0, 16).replace('T', ' ');
  return [id, minute, drill ?? title, `${seed}`, markedName(episode), outcome ?? state, `${score ?? '-'}`, `${steps}`];
}
