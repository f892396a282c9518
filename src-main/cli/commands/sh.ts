import { isatty } from 'node:tty';
import { type Command, Option } from 'commander';
import { DrawingFilter } from '#shared/escapes.ts';
import { SCRIPT_FILE_BYTES } from '#shared/limits.ts';
import { readChunk, readText } from '../../api/files.ts';
import { openShell, runScript, type SandboxRequest } from '../../api/playing/sandbox.ts';
import type { Workspace } from '../../api/workspace.ts';
import { seedOption } from '../arguments.ts';
import { type Descriptor, STDERR, STDOUT, write } from '../output.ts';
import { attend } from '../terminal/session.ts';

const STDIN = 0;

export function addSh(program: Command, workspace: Workspace): void {
  program
    .command('sh')
    .description('a root shell on a simulated host; nothing is recorded')
    .option('--drill <drill>', "start in this drill's broken world")
    .addOption(new Option('--fleet <name>', 'start on this healthy fleet; by default, single-host').conflicts('drill'))
    .addOption(seedOption('which variation of the world').default(1))
    .option('-c, --command <text>', 'run this text; without it, the script is standard input')
    .action(async (options: SandboxRequest & { command?: string }) => {
      process.exitCode = await shell(workspace, options, options.command);
    });
}

async function shell({ library }: Workspace, request: SandboxRequest, command: string | undefined): Promise<number> {
  if (request.fleet !== undefined) library.refuseIfNoFleet(request.fleet);
  if (command === undefined && isatty(STDIN)) {
    const { paced, events } = openShell(library, request);
    return (await attend(paced, events, { narrated: false })).status;
  }
  return runScript(library, request, command ?? readText('-', SCRIPT_FILE_BYTES), {
    stdout: writerTo(STDOUT),
    stderr: writerTo(STDERR),
    stdin: () => readChunk(STDIN),
  });
}

/** A file or a pipe gets the exact bytes. A real terminal gets only what draws. */
function writerTo(descriptor: Descriptor): (bytes: Uint8Array) => void {
  if (!isatty(descriptor)) return (bytes) => write(descriptor, bytes);
  const decoder = new TextDecoder();
  const filter = new DrawingFilter();
  return (bytes) => write(descriptor, filter.pass(decoder.decode(bytes, { stream: true })));
}
