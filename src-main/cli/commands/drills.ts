import type { Command } from 'commander';
import { drillSummaries } from '../../api/drills/catalogue.ts';
import type { Workspace } from '../../api/workspace.ts';
import { jsonOption, parseCount } from '../arguments.ts';
import { columns } from '../layout.ts';
import { print, printJson, warn } from '../output.ts';

interface Options {
  fleet?: string;
  level?: number;
  json?: true;
}

export function addDrills(program: Command, workspace: Workspace): void {
  program
    .command('drills')
    .description('list the drills')
    .option('--fleet <name>', 'only those on this fleet')
    .option('--level <n>', 'only those of this level', parseCount)
    .addOption(jsonOption())
    .action((options: Options) => listDrills(workspace, options));
}

function listDrills({ library }: Workspace, { fleet, level, json }: Options): void {
  if (fleet !== undefined) library.refuseIfNoFleet(fleet);
  const drills = drillSummaries(library)
    .filter((drill) => (fleet ?? drill.fleet) === drill.fleet && (level ?? drill.level) === drill.level)
    .map((drill) => ({ ...drill, tier: library.drill(drill.id).tier ?? null }));
  for (const problem of library.shelf.broken.values()) warn(`skipped ${problem}`);
  const rows = drills.map((drill) => [drill.id, `${drill.level}`, `${drill.minutes}`, drill.fleet, drill.title]);
  if (json) printJson(drills);
  else print(columns([['ID', 'LEVEL', 'MINUTES', 'FLEET', 'TITLE'], ...rows]));
}
