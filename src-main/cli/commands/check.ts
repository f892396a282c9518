import type { Command } from 'commander';
import { runBatch } from '../../api/batches/batch-pool.ts';
import { type DrillReport, subjectsOf } from '../../api/drills/check.ts';
import type { Workspace } from '../../api/workspace.ts';
import { jsonOption, seedsOption, threadsOption } from '../arguments.ts';
import { print, printJson } from '../output.ts';

interface Options {
  seeds: number[];
  threads?: number;
  json?: true;
}

export function addCheck(program: Command, workspace: Workspace): void {
  program
    .command('check')
    .description('prove drills sound: solvable, not by cheating, and the same on every run')
    .argument(
      '[drill...]',
      'ids, drill files, fleet files, folders, fleets or "generated"; by default, every written drill',
    )
    .addOption(seedsOption())
    .addOption(threadsOption())
    .addOption(jsonOption())
    .action((names: string[], options: Options) => check(workspace, names, options));
}

async function check(
  { library, dataFolder }: Workspace,
  names: string[],
  { seeds, threads, json }: Options,
): Promise<void> {
  const jobs = subjectsOf(library, names).map((subject) => ({ subject, seeds }));
  const reports: DrillReport[] = [];
  await runBatch({ name: 'check', jobs, dataFolder, threads }, (report, index) => {
    reports[index] = report;
    if (!json) print(describe(report));
  });
  const sound = reports.filter((report) => report.passed).length;
  if (json) printJson(reports);
  else print(`\n${sound} of ${reports.length} sound.`);
  if (sound < reports.length) process.exitCode = 1;
}

function describe({ drill, passed, error, checks }: DrillReport): string {
  if (passed) return `ok    ${drill} (${checks.length} checks)`;
  const failures = Map.groupBy(
    checks.filter((result) => !result.passed),
    ({ claim }) => claim,
  );
  const reasons = error === null ? [...failures.values()].flatMap(explain) : [error];
  return [`FAIL  ${drill}`, ...reasons].join('\n').replaceAll('\n', '\n      ');
}

/** One claim, on all the seeds on which it failed. */
function explain(failures: DrillReport['checks']): string[] {
  const [first] = failures;
  if (!first) return [];
  const seeds = [...new Set(failures.map(({ seed }) => seed))];
  return [
    `Expected, on ${seeds.length > 1 ? 'seeds' : 'seed'} ${seeds.join(', ')}: ${first.claim}`,
    `  Saw: ${first.detail}`,
    `  To mend: ${first.advice}`,
  ];
}
