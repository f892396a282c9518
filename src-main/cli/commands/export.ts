import { type Command, Option } from 'commander';
import { ExportFormat } from '#shared/api.ts';
import { exportEpisodes } from '../../api/episodes.ts';
import { writeWhole } from '../../api/files.ts';
import type { Workspace } from '../../api/workspace.ts';
import { STDOUT, write } from '../output.ts';

export function addExport(program: Command, workspace: Workspace): void {
  program
    .command('export')
    .description('write stored episodes as a Markdown report or as JSON')
    .argument('<id...>', "an episode's id, or the start of one")
    .addOption(new Option('--format <format>', 'what to write').choices(ExportFormat.options).default('md'))
    .addOption(new Option('--json', 'the same as --format json').implies({ format: 'json' }))
    .option('-o, --output <file>', 'write to this file instead of standard output')
    .action((ids: string[], { format, output = '-' }: { format: ExportFormat; output?: string }) => {
      const text = exportEpisodes(workspace, ids, format);
      if (output === '-') write(STDOUT, text);
      else writeWhole(output, text);
    });
}
