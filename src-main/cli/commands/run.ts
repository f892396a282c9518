import { type Command, Option } from 'commander';
import type { Step } from '#shared/events.ts';
import { UsageError } from '../../api/errors.ts';
import { AGENT_NAMES, type RunRequest, runEpisode } from '../../api/playing/run.ts';
import type { Workspace } from '../../api/workspace.ts';
import { jsonOption, seedOption } from '../arguments.ts';
import { scorecardText } from '../layout.ts';
import { tokensText, withModelOptions } from '../models.ts';
import { fitted, print, printJson } from '../output.ts';

interface Options {
  seed: number;
  agent?: string;
  script?: string;
  root?: true;
  json?: true;
}

export function addRun(program: Command, workspace: Workspace): void {
  withModelOptions(program.command('run'), workspace)
    .description('have an agent or a script play one recorded episode')
    .argument('<drill>', "a drill's id or file")
    .addOption(seedOption('which variation of the drill').default(1))
    .addOption(new Option('--agent <name>', `one of: ${AGENT_NAMES.join(', ')}`).conflicts('script'))
    .option('--script <file>', 'shell text, resolved at its end; - is standard input')
    .option('--root', 'play as root instead of as a user with sudo')
    .addOption(jsonOption())
    .action((drill: string, options: Options) => run(workspace, drill, options));
}

function playerOf({ agent, script }: Options): RunRequest['player'] {
  if (agent !== undefined) return { agent };
  if (script !== undefined) return { scriptFile: script };
  throw new UsageError('Say who plays: --agent NAME or --script FILE.');
}

function stepText({
  seat,
  reasoning,
  command,
  output,
}: Pick<Step, 'seat' | 'reasoning' | 'command' | 'output'>): string {
  const comment = reasoning ? `${reasoning.replace(/^/gm, '# ')}\n` : '';
  return `${comment}${seat === 'solo' ? '' : seat}$ ${command}\n${output}`.replace(/\n$/, '');
}

async function run(workspace: Workspace, drill: string, options: Options): Promise<void> {
  const { seed, root = false, json } = options;
  const transcript = await runEpisode(workspace, { drill, seed, root, player: playerOf(options) });
  if (json) {
    printJson(transcript);
    return;
  }
  for (const step of transcript.steps) print(stepText(step));
  if (transcript.scorecard) print(`\n${fitted(scorecardText(transcript.scorecard))}`);
  if (transcript.tokens) print(`\n${tokensText(transcript.tokens)}`);
  print(`\nRecorded as ${transcript.id}.`);
}
