import { once } from 'node:events';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { DIALECTS, type Dialect, USUAL_PORT } from '#shared/local-server.ts';
import { Api } from '../../api/api.ts';
import type { Workspace } from '../../api/workspace.ts';
import { jsonOption } from '../arguments.ts';
import { withModelOptions } from '../models.ts';
import { print, printJson } from '../output.ts';

interface Options {
  port: number;
  host: string;
  token?: string;
  allowOrigin?: string[];
  dialect?: Dialect;
  reveal?: true;
  json?: true;
  untilInputEnds?: true;
}

function parsePort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('A port is a number from 0 to 65535.');
}

function parseOrigin(text: string, earlier: string[] = []): string[] {
  const origin = text === '*' ? text : URL.parse(text)?.origin;
  if (!origin || origin === 'null') throw new InvalidArgumentError('Write it like http://localhost:3000, or *.');
  return [...earlier, origin];
}

export function addServe(program: Command, workspace: Workspace): void {
  withModelOptions(program.command('serve'), workspace)
    .description('serve drills to outside agents and trainers, and the interface to a browser')
    .addOption(
      new Option('--port <n>', '0 takes a free one').argParser(parsePort).default(USUAL_PORT).env('BROWNOUT_PORT'),
    )
    .option('--host <address>', 'any but a loopback address needs a token', '127.0.0.1')
    .addOption(new Option('--token <text>', 'what every client must send').env('BROWNOUT_TOKEN'))
    .option('--allow-origin <origin>', 'let web pages from there call; may be repeated', parseOrigin)
    .addOption(new Option('--dialect <name>', 'put that API at the root, and OpenEnv at /openenv').choices(DIALECTS))
    .option('--reveal', 'show clients the answer before the end, and mark their episodes as assisted')
    .option(
      '--until-input-ends',
      'stop when standard input closes, so that it cannot outlive the program that started it',
    )
    .addOption(jsonOption())
    .action(async ({ allowOrigin = [], reveal, json, untilInputEnds, ...address }: Options) => {
      // Loaded here, so that no other command waits for it.
      const { startServer } = await import('../../server/server.ts');
      const api = new Api(workspace);
      const server = await startServer(workspace, api, { ...address, allowedOrigins: allowOrigin, reveals: reveal });
      api.server.adopt(server);
      const { url, pageUrl } = server;
      const ends = [once(process, 'SIGINT'), once(process, 'SIGTERM')];
      if (untilInputEnds) ends.push(once(process.stdin.resume(), 'end'));
      if (json) printJson({ url, pageUrl });
      else print(`In a browser:  ${pageUrl}\nFor clients:   ${url}\nCtrl-C stops it.`);
      await Promise.race(ends);
      if (untilInputEnds) process.stdin.pause();
      await api.close();
    });
}

export function addMcp(program: Command, workspace: Workspace): void {
  program
    .command('mcp')
    .description('serve drills to a coding agent, over MCP on standard input and output')
    .action(async () => {
      const { serveStdio } = await import('../../server/mcp/stdio.ts');
      await serveStdio(workspace);
    });
}
