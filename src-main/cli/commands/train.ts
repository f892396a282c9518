import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import type { Split } from '#shared/evaluation.ts';
import { AlgorithmName, type CurvePoint, USUAL_TRAINING } from '#shared/training.ts';
import { Training } from '../../api/batches/training.ts';
import { prepareToSave } from '../../api/batches/training-policies.ts';
import { UserError } from '../../api/errors.ts';
import type { Workspace } from '../../api/workspace.ts';
import { jsonOption, parseCount, parseSeeds, seedOption, splitOption } from '../arguments.ts';
import { print, printJson } from '../output.ts';
import { interruptibly, showStatus } from '../progress.ts';

interface Options {
  drills?: string[];
  fleet?: string;
  split?: Split;
  seeds?: number[];
  seed?: number;
  minutes: number;
  steps?: number;
  workers?: number;
  name?: string;
  json?: true;
}

const BARS = '▁▂▃▄▅▆▇█';
const CURVE_WIDTH = 28;

function parseMinutes(text: string): number {
  if (!/^\d*\.?\d+$/.test(text) || Number(text) === 0) throw new InvalidArgumentError('Give a number above 0.');
  return Number(text);
}

/** The solve rate from the start of training to its end. What is still to come is dotted. */
export function curveText(curve: readonly CurvePoint[]): string {
  const { episodes = 0, solveRate = 0, meanScore = 0 } = curve.at(-1) ?? {};
  const bars = Array.from({ length: CURVE_WIDTH }, (_, column) => {
    const point = curve.find(({ done }) => done >= (column + 1) / CURVE_WIDTH);
    return point ? BARS[Math.round(point.solveRate * (BARS.length - 1))] : '·';
  });
  return `${bars.join('')} ${Math.round(solveRate * 100)}% solved, score ${Math.round(meanScore)}, ${episodes} episodes`;
}

async function train(workspace: Workspace, algorithm: AlgorithmName, options: Options): Promise<void> {
  const { fleet, drills = fleet === undefined ? undefined : [fleet], minutes, steps, name, json, ...rest } = options;
  const plan = { ...rest, algorithm, drills, until: steps === undefined ? { minutes } : { steps } };
  prepareToSave(workspace, name);
  const training: Training = new Training(workspace, plan, () => showStatus(curveText(training.curve)));
  showStatus(curveText([]));
  const ending = await interruptibly((signal) => {
    signal.addEventListener('abort', () => void training.cancel());
    return training.ended.finally(() => showStatus(''));
  });
  if (ending !== 'finished') throw new UserError('Cancelled. Nothing was saved.');
  const policy = training.save(name);
  if (json) printJson(policy);
  else print(`${curveText(training.curve)}\nSaved as ${policy.path}. To play it: --agent ${algorithm}:${policy.name}`);
}

export function addTrain(program: Command, workspace: Workspace): void {
  const { drills, seeds, seed, minutes } = USUAL_TRAINING;
  program
    .command('train')
    .description('train a policy on all cores, and save it; Ctrl-C cancels')
    .addArgument(new Argument('<algorithm>').choices(AlgorithmName.options))
    .addOption(
      new Option('--drills <list>', `ids, files, fleets, "generated" or "all" (default: ${drills})`).argParser((text) =>
        text.split(','),
      ),
    )
    .addOption(new Option('--fleet <name>', "all of a fleet's drills").conflicts('drills'))
    .addOption(splitOption())
    .option(
      '--seeds <list>',
      `the variations of each drill to practise on (default: ${seeds[0]}-${seeds.at(-1)})`,
      parseSeeds,
    )
    .addOption(seedOption("for the learner's own chance").default(seed))
    .option('--minutes <n>', 'how long to train', parseMinutes, minutes)
    .addOption(
      new Option('--steps <n>', 'train for this many commands instead, which gives the same policy every time')
        .argParser(parseCount)
        .conflicts('minutes'),
    )
    .option('--workers <n>', 'threads; by default, one for each core', parseCount)
    .option('--name <name>', 'to play it as ALGORITHM:NAME; by default, a free one such as ppo-1')
    .addOption(jsonOption())
    .action((algorithm: AlgorithmName, options: Options) => train(workspace, algorithm, options));
}
