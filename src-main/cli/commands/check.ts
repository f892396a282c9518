import { type Command, Option } from 'commander';
import { checkSubject, type DrillReport, subjectsOf } from '../../api/check.ts';
import type { Workspace } from '../../api/workspace.ts';
import { jsonOption, parseSeeds } from '../arguments.ts';
import { print, printJson } from '../output.ts';

interface Options {
  seeds: number[];
  json?: true;
}

const DEFAULT_SEEDS = '1-5';

export function addCheck(program: Command, workspace: Workspace): void {
  const seeds = new Option('--seeds <list>', 'such as 1-20 or 3,7').argParser(parseSeeds);
  program
    .command('check')
    .description('prove drills sound: solvable, not by cheating, and the same on every run')
    .argument('[drill...]', 'ids, drill files, fleet files, or "generated"; by default, every written drill')
    .addOption(seeds.default(parseSeeds(DEFAULT_SEEDS), DEFAULT_SEEDS))
    .addOption(jsonOption())
    .action((names: string[], options: Options) => check(workspace, names, options));
}

function check({ library }: Workspace, names: string[], { seeds, json }: Options): void {
  const reports: DrillReport[] = [];
  for (const subject of subjectsOf(library, names)) {
    const report = checkSubject(library, subject, seeds);
    reports.push(report);
    if (!json) print(describe(report));
  }
  const sound = reports.filter((report) => report.passed).length;
  if (json) printJson(reports);
  else print(`\n${sound} of ${reports.length} sound.`);
  if (sound < reports.length) process.exitCode = 1;
}

function describe({ drill, passed, error, checks }: DrillReport): string {
  if (passed) return `ok    ${drill} (${checks.length} checks)`;
  const failures = checks.filter((result) => !result.passed);
  const reasons =
    error === null ? failures.map(({ seed, claim, detail }) => `seed ${seed}: ${claim}: ${detail}`) : [error];
  return [`FAIL  ${drill}`, ...reasons].join('\n').replaceAll('\n', '\n      ');
}
