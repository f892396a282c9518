import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { reported, UsageError } from '../api/errors.ts';
import { Workspace } from '../api/workspace.ts';
import { addArena } from './commands/arena.ts';
import { addCheck } from './commands/check.ts';
import { addDrills } from './commands/drills.ts';
import { addEndpoint } from './commands/endpoint.ts';
import { addEval, addLeaderboard } from './commands/eval.ts';
import { addExport } from './commands/export.ts';
import { addHistory } from './commands/history.ts';
import { addImport } from './commands/import.ts';
import { addLoadtest } from './commands/loadtest.ts';
import { addNew, addSchema } from './commands/new.ts';
import { addPlay } from './commands/play.ts';
import { addReplay } from './commands/replay.ts';
import { addRun } from './commands/run.ts';
import { addMcp, addServe } from './commands/serve.ts';
import { addSh } from './commands/sh.ts';
import { addTrain } from './commands/train.ts';
import { addVerify } from './commands/verify.ts';
import { STDERR, STDOUT, warn, write } from './output.ts';

const FAILED = 1;
const CALLED_WRONGLY = 2;

function programFor(workspace: Workspace): Command {
  const program = new Command('brownout')
    .description(`${manifest.description}. With no arguments, opens the app.`)
    .version(manifest.version)
    .exitOverride()
    .enablePositionalOptions()
    .showHelpAfterError('(--help shows how to call it)')
    .configureOutput({ writeOut: (text) => write(STDOUT, text), writeErr: (text) => write(STDERR, text) });
  for (const add of [
    addDrills,
    addPlay,
    addRun,
    addArena,
    addSh,
    addNew,
    addCheck,
    addSchema,
    addEval,
    addLeaderboard,
    addTrain,
    addHistory,
    addReplay,
    addExport,
    addImport,
    addVerify,
    addServe,
    addMcp,
    addEndpoint,
    addLoadtest,
  ])
    add(program, workspace);
  return program;
}

/** Gives the exit status. A command whose own result is a status, such as `sh`, sets `process.exitCode`. */
export async function main(args: string[]): Promise<number> {
  const workspace = new Workspace();
  process.once('exit', () => workspace.close());
  try {
    await programFor(workspace).parseAsync(args, { from: 'user' });
    return Number(process.exitCode ?? 0);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : CALLED_WRONGLY;
    warn(reported(error));
    return error instanceof UsageError ? CALLED_WRONGLY : FAILED;
  }
}
