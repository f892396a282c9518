import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { jsonText, plainText } from '#shared/escapes.ts';
import {
  DRILL_ROLE,
  type LoadOrder,
  type LoadSummary,
  type LoadTurn,
  PROFILES,
  USUAL_LOAD_DRILL,
} from '#shared/loadtest.ts';
import { UsageError } from '../../api/errors.ts';
import { writeWhole } from '../../api/files.ts';
import { loadTest } from '../../api/models/loadtest.ts';
import type { Workspace } from '../../api/workspace.ts';
import { jsonOption } from '../arguments.ts';
import { columns } from '../layout.ts';
import { withEnvFile } from '../models.ts';
import { printJson, STDERR, write } from '../output.ts';
import { interruptibly } from '../progress.ts';

type Options = LoadOrder & { output: string; json?: true };

/** Standard output is for the JSON alone. */
const say = (text: string): void => write(STDERR, `${plainText(text)}\n`);

function parseSeconds(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('Give a number of seconds above 0.');
}

function showTurn({ agent, turn_index, duration_secs, completion_tokens, error }: LoadTurn): void {
  say(`${agent}, turn ${turn_index}, ${duration_secs.toFixed(1)} s: ${error ?? `${completion_tokens} tokens`}`);
}

function tableOf(summary: LoadSummary): string {
  const rows = Object.entries(summary.per_agent).map(([label, slot]) => {
    const rates = 'errors' in slot ? [] : [slot.throughput_tps_window, slot.turn_duration_p50, slot.turn_duration_p95];
    return [label, slot.turns_ok, slot.turns_err, slot.tokens_total, ...rates.map((rate) => rate.toFixed(1))];
  });
  const { turns_ok, turns_err, aggregate_tokens, aggregate_tps_window } = summary;
  const all = ['all', turns_ok, turns_err, aggregate_tokens, aggregate_tps_window.toFixed(1)];
  const heading = ['SLOT', 'OK', 'FAILED', 'TOKENS', 'TOKENS/S', 'P50 (S)', 'P95 (S)'];
  return columns([heading, ...rows, all].map((row) => row.map(String)));
}

async function run(workspace: Workspace, { output, json, ...order }: Options): Promise<void> {
  if (!existsSync(dirname(output))) throw new UsageError(`There is no folder ${dirname(output)} to write to.`);
  const summary = await interruptibly((signal) => loadTest(workspace, order, { signal, onTurn: showTurn }));
  if (!summary) return;
  say(`\n${tableOf(summary)}`);
  if (output === '-' || json) printJson(summary);
  if (output !== '-') writeWhole(output, jsonText(summary));
}

export function addLoadtest(program: Command, workspace: Workspace): void {
  const roles = PROFILES.map(({ name }) => name).join(', ');
  withEnvFile(program.command('loadtest'), workspace)
    .description('measure how many agents a model server can carry')
    .requiredOption('--slots <list>', `such as TL,Dev,QA or 2xResearch,1xDev; the roles are ${roles}`)
    .option('--base-url <url>', 'the server, with or without /v1', 'http://127.0.0.1:7109')
    .option('--model <name>', 'llama-server ignores it', 'any')
    .option('--duration <seconds>', 'no request starts after this', parseSeconds, 600)
    .option('--output <file>', 'where the JSON goes; - is standard output', '-')
    .option('--config-label <text>', 'copied into the JSON', '')
    .option('--drill <drill>', `whose prompts ${DRILL_ROLE} sends`, USUAL_LOAD_DRILL)
    .addOption(jsonOption())
    .action((options: Options) => run(workspace, options));
}
