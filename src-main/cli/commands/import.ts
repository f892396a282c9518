import type { Command } from 'commander';
import { describeArrivals } from '#shared/class.ts';
import { importFile } from '../../api/classroom/import.ts';
import type { Workspace } from '../../api/workspace.ts';
import { jsonOption } from '../arguments.ts';
import { print, printJson, warn } from '../output.ts';

export function addImport(program: Command, workspace: Workspace): void {
  program
    .command('import')
    .description('add the episodes of .brownout bundles to the history')
    .argument('<file...>', 'a bundle, or - for standard input')
    .addOption(jsonOption())
    .action((files: string[], { json }: { json?: true }) => {
      const reports = files.map((file) => {
        const report = importFile(workspace, file);
        if (report.error !== null) warn(`${file} was not imported. ${report.error}`);
        else if (!json) print(`${file}: ${describeArrivals(report)}`);
        return report;
      });
      if (json) printJson(reports);
      if (reports.some(({ error }) => error !== null)) process.exitCode = 1;
    });
}
