import { extname } from 'node:path';
import { isatty } from 'node:tty';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { ExportFormat, FORMATS } from '#shared/exports.ts';
import type { HistoryFilter } from '#shared/history-filter.ts';
import { Outcome } from '#shared/scorecard.ts';
import { findEpisode } from '../../api/episodes.ts';
import { UsageError } from '../../api/errors.ts';
import { exportToPath, startExport } from '../../api/exports/exports.ts';
import { isFolder } from '../../api/files.ts';
import type { Workspace } from '../../api/workspace.ts';
import { columns } from '../layout.ts';
import { STDOUT, write } from '../output.ts';

interface Options extends HistoryFilter {
  format?: ExportFormat;
  json?: true;
  compact?: true;
  all?: true;
  output?: string;
}

const ADVICE = new Map([
  ['pdf', 'Only the app makes a PDF. Here, export a .html file and print it.'],
  ['jsonl', 'Say which JSON Lines with --format: sft, sft-trl or atif.'],
  ['xlsx', 'Brownout writes no workbook, but Excel opens a .csv file.'],
]);

export function addExport(program: Command, workspace: Workspace): void {
  const formats = Object.entries(FORMATS).map(([name, { description }]) => [`  ${name}`, description]);
  program
    .command('export')
    .description('write stored episodes as a report, a gradebook, a recording or training data')
    .argument('[id...]', "an episode's id, or the start of one")
    .addOption(
      new Option('--format <format>', "what to write; by default what the file's extension says, or md").choices(
        ExportFormat.options,
      ),
    )
    .addOption(new Option('--json', 'the same as --format json').implies({ format: 'json' }))
    .addOption(new Option('--compact', 'JSON with only the steps and the scorecard').implies({ format: 'json' }))
    .option('-o, --output <path>', 'write to this file, or a file for each episode into this folder')
    .option('--all', 'every episode')
    .option('--drill <id>', 'only those of this drill')
    .option('--player <name>', 'only those of this person or agent')
    .option('--assignment <name>', 'only those of the assignment with this id or title')
    .addOption(new Option('--outcome <outcome>', 'only those that ended so').choices(Outcome.options))
    .option('--min-score <n>', 'only those that scored n or more', parseScore)
    .option('--search <text>', 'only those whose drill, title or player holds this text')
    .addHelpText('after', `\nFormats:\n${columns(formats)}`)
    .action((prefixes: string[], options: Options) => runExport(workspace, prefixes, options));
}

function parseScore(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 100) throw new InvalidArgumentError('Give a whole number from 0 to 100.');
  return Number(text);
}

function formatNamedBy(output: string): ExportFormat {
  const extension = extname(output).slice(1).toLowerCase();
  if (['', 'txt'].includes(extension) || isFolder(output) || /[\\/]$/.test(output)) return 'md';
  const advice = ADVICE.get(extension);
  if (advice) throw new UsageError(advice);
  const format = ExportFormat.options.find((each) => FORMATS[each].extension === extension);
  if (!format) throw new UsageError(`No format is called .${extension}. Say which to write with --format.`);
  return format;
}

function runExport(workspace: Workspace, prefixes: string[], options: Options): void {
  const { output = '-', format = formatNamedBy(output), json, compact, all, ...filter } = options;
  if (prefixes.length === 0 && !all && Object.keys(filter).length === 0)
    throw new UsageError('Say what to export: ids, a filter such as --drill, or --all.');
  if (prefixes.length > 0 && all) throw new UsageError('Give either ids or --all.');
  if (json && format !== 'json') throw new UsageError('--json is the same as --format json, so it goes with no other.');
  if (compact && format !== 'json') throw new UsageError('--compact goes only with --format json.');
  if (output === '-' && FORMATS[format].binary && isatty(STDOUT))
    throw new UsageError(`A ${format} is not text. Name a file for it with --output.`);
  const ids = prefixes.length > 0 ? prefixes.map((prefix) => findEpisode(workspace, prefix)) : undefined;
  const order = { ids, filter, format, compact };
  if (output === '-') for (const chunk of startExport(workspace, order).chunks) write(STDOUT, chunk);
  else exportToPath(workspace, order, output);
}
