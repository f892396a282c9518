import type { Command } from 'commander';
import { drillSummaries } from '../../api/drills/catalogue.ts';
import type { Workspace } from '../../api/workspace.ts';
import { jsonOption } from '../arguments.ts';
import { columns } from '../layout.ts';
import { print, printJson, warn } from '../output.ts';

export function addDrills(program: Command, workspace: Workspace): void {
  program
    .command('drills')
    .description('list the drills')
    .addOption(jsonOption())
    .action((options: { json?: true }) => listDrills(workspace, options.json === true));
}

function listDrills({ library }: Workspace, json: boolean): void {
  const drills = drillSummaries(library);
  for (const problem of library.shelf.broken.values()) warn(`skipped ${problem}`);
  const rows = drills.map(({ id, level, minutes, fleet, title }) => [id, `${level}`, `${minutes}`, fleet, title]);
  if (json) printJson(drills);
  else print(columns([['ID', 'LEVEL', 'MINUTES', 'FLEET', 'TITLE'], ...rows]));
}
