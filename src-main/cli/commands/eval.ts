import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Comparison, Figures, Plan, Standing } from '#shared/evaluation.ts';
import { percent } from '#shared/percent.ts';
import { evaluate, leaderboard } from '../../api/batches/evaluation.ts';
import { UsageError, UserError } from '../../api/errors.ts';
import { AGENT_NAMES } from '../../api/playing/run.ts';
import type { Workspace } from '../../api/workspace.ts';
import { jsonOption, parseCount, seedsOption, splitOption, threadsOption } from '../arguments.ts';
import { columns } from '../layout.ts';
import { withModelOptions } from '../models.ts';
import { print, printJson, warn } from '../output.ts';
import { interruptibly, showProgress } from '../progress.ts';

type Options = Omit<Plan, 'agents'> & { agent: string[]; threads?: number; json?: true };

const HEADING = ['AGENT', 'EPISODES', 'SOLVED', '95% INTERVAL', 'SCORE', 'STEPS', 'HARM', 'UNSCORED'];

function parseShard(text: string): Plan['shard'] {
  const [index = '', of = '', ...more] = text.split('/');
  if (!of || more.length > 0) throw new InvalidArgumentError('Write a shard like 2/4.');
  return { index: parseCount(index), of: parseCount(of) };
}

function cells(label: string, figures: Figures): string[] {
  const { episodes, solveRate, interval, meanScore, meanSteps, meanHarm, unscored } = figures;
  const means = [meanScore, meanSteps, meanHarm].map((value) => value?.toFixed(1) ?? '-');
  return [
    label,
    `${episodes}`,
    solveRate === null ? '-' : percent(solveRate),
    interval?.map(percent).join(' to ') ?? '-',
    ...means,
    `${unscored}`,
  ];
}

function standingsText(standings: readonly Standing[]): string {
  const rows = standings.flatMap((standing) => [
    cells(standing.agent, standing),
    ...(standing.byFleet.length > 1 ? standing.byFleet.map((part) => cells(`  ${part.fleet}`, part)) : []),
    ...(standing.byLevel.length > 1 ? standing.byLevel.map((part) => cells(`  level ${part.level}`, part)) : []),
  ]);
  return columns([HEADING, ...rows]);
}

function comparisonText(
  [first, second]: readonly string[],
  { pairs, wins, losses, ties, meanDifference, interval }: Comparison,
): string {
  const range = interval ? ` (95% interval ${interval.map((end) => end.toFixed(1)).join(' to ')})` : '';
  const difference = meanDifference === null ? '' : `\nMean difference in score: ${meanDifference.toFixed(1)}${range}.`;
  return `\n${first} against ${second} on the same ${pairs} episodes: ${wins} won, ${losses} lost, ${ties} tied.${difference}`;
}

async function runEval(workspace: Workspace, { agent: agents, threads, json, ...rest }: Options): Promise<void> {
  if (agents.length > 2) throw new UsageError('Name one agent, or two to compare.');
  const { drills, seeds, repeats, shard, split, maxSteps, maxOutput } = rest;
  const plan = { agents, drills, seeds, repeats, shard, split, maxSteps, maxOutput };
  const report = await interruptibly((signal) =>
    evaluate(workspace, plan, { onProgress: showProgress, signal, threads }),
  );
  showProgress(1, 1);
  if (!report) throw new UserError('Interrupted. The same command goes on from here.');
  for (const { reason, episodes } of report.excuses) warn(`${episodes} unscored. ${reason}`);
  if (json) printJson(report);
  else
    print(standingsText(report.agents) + (report.comparison ? `\n${comparisonText(agents, report.comparison)}` : ''));
}

export function addEval(program: Command, workspace: Workspace): void {
  const collect = (name: string, earlier: string[] = []): string[] => [...earlier, name];
  withModelOptions(program.command('eval'), workspace)
    .description('play many episodes on all cores, and report how an agent did')
    .requiredOption('--agent <name>', `one of: ${AGENT_NAMES.join(', ')}; give two to compare them`, collect)
    .addOption(
      new Option('--drills <list>', 'ids, files, fleets, tiers, "generated" or "all"')
        .argParser((text) => text.split(','))
        .default(['all'], 'all'),
    )
    .addOption(seedsOption())
    .option('--repeats <n>', "play each episode this often, with the agent's own chance drawn anew", parseCount, 1)
    .addOption(
      new Option('--shard <i/n>', 'play only this part of the episodes')
        .argParser(parseShard)
        .default({ index: 1, of: 1 }, '1/1'),
    )
    .addOption(splitOption())
    .option('--max-steps <n>', "in place of each drill's own limit", parseCount)
    .option('--max-output <n>', "the most characters of a step's output that the agent sees", parseCount)
    .addOption(threadsOption())
    .addOption(jsonOption())
    .action((options: Options) => runEval(workspace, options));
}

export function addLeaderboard(program: Command, workspace: Workspace): void {
  program
    .command('leaderboard')
    .description('rank the agents that have been evaluated here')
    .option('--fleet <name>', 'only episodes on this fleet')
    .option('--level <n>', 'only episodes of this level', parseCount)
    .addOption(jsonOption())
    .action(({ json, ...filter }: { fleet?: string; level?: number; json?: true }) => {
      const standings = leaderboard(workspace, filter);
      if (json) printJson(standings);
      else
        print(
          standings.length > 0 ? standingsText(standings) : 'Nothing to rank yet. Try: brownout eval --agent heuristic',
        );
    });
}
