import { type Command, InvalidArgumentError, Option } from 'commander';
import { type Activity, ModelOptions, REASONING_EFFORTS, TOOL_MODES, type Usage } from '#shared/inference.ts';
import { useVariables } from '../api/models/inference.ts';
import type { Workspace } from '../api/workspace.ts';
import { warn } from './output.ts';

const HEADING = 'Language models:';

interface Options {
  envFile?: string;
  temperature?: string;
  reasoning?: string;
  tools?: string;
}

function checkedTemperature(text: string): string {
  if (ModelOptions.shape.temperature.safeParse(Number(text)).success) return text;
  throw new InvalidArgumentError('Give a number from 0 to 2.');
}

function showWait({ progress }: Activity): void {
  if (progress.kind === 'waiting') warn(`${progress.reason} Trying again in ${Math.ceil(progress.ms / 1000)} s.`);
  if (progress.kind === 'fallback') warn(`${progress.reason} Turning to the fallback, ${progress.endpoint}.`);
}

export function withEnvFile(command: Command, workspace: Workspace): Command {
  return command
    .addOption(new Option('--env-file <file>', 'API_BASE_URL, MODEL_NAME, keys and the rest').helpGroup(HEADING))
    .hook('preAction', () => {
      const { envFile, temperature, reasoning, tools } = command.opts<Options>();
      const flags = { INFERENCE_TEMPERATURE: temperature, INFERENCE_REASONING: reasoning, INFERENCE_TOOLS: tools };
      useVariables(workspace, envFile, Object.fromEntries(Object.entries(flags).filter(([, value]) => value)));
      workspace.inference.on('activity', showWait);
    });
}

/** For a command in which `llm` can play. */
export function withModelOptions(command: Command, workspace: Workspace): Command {
  const options = [
    new Option('--temperature <n>', "by default, the endpoint's own").argParser(checkedTemperature),
    new Option('--reasoning <effort>', "by default, the endpoint's own").choices(REASONING_EFFORTS),
    new Option('--tools <mode>', 'text is for a model without tools').choices(TOOL_MODES),
  ];
  return options.reduce((each, option) => each.addOption(option.helpGroup(HEADING)), withEnvFile(command, workspace));
}

export function tokensText({ promptTokens, completionTokens, estimated }: Usage): string {
  return `Tokens${estimated ? ', estimated' : ''}: ${promptTokens} in prompts, ${completionTokens} in replies.`;
}
