import type { Command } from 'commander';
import type { EndpointReport } from '#shared/inference.ts';
import { testEndpoints } from '../../api/models/inference.ts';
import type { Workspace } from '../../api/workspace.ts';
import { jsonOption } from '../arguments.ts';
import { columns } from '../layout.ts';
import { withEnvFile } from '../models.ts';
import { print, printJson } from '../output.ts';

function reportText({ endpoint, checks, models }: EndpointReport): string {
  const found = checks.map(({ name, passed, detail }) => ['', passed ? 'ok' : 'FAILED', name, detail]);
  const listed = models.map(({ id, contextTokens }) => [id, `${contextTokens ?? '-'}`]);
  const table = listed.length > 0 ? `\n\n${columns([['MODEL', 'CONTEXT'], ...listed])}` : '';
  return `${endpoint}\n${columns(found)}${table}`;
}

export function addEndpoint(program: Command, workspace: Workspace): void {
  withEnvFile(program.command('endpoint'), workspace)
    .description('test the LLM endpoint, and list its models')
    .option('--model <name>', 'in place of MODEL_NAME')
    .addOption(jsonOption())
    .action(async ({ model, json }: { model?: string; json?: true }) => {
      const reports = await testEndpoints(workspace, model);
      if (json) printJson(reports);
      else print(reports.map(reportText).join('\n\n'));
      if (reports.some((report) => !report.ok)) process.exitCode = 1;
    });
}
