import { LimitError, NotSimulated } from '../errors.ts';
import { SHELL_NESTING } from '../limits.ts';
import { SERVICE_KINDS } from '../services/kinds.ts';
import { type Bytes, wordsOf } from '../text/bytes.ts';
import { SYSTEM_PATH } from '../world/accounts.ts';
import { attempt, SystemError } from '../world/errno.ts';
import { sliceContent, textOf } from '../world/files/content.ts';
import type { Inode } from '../world/files/disk.ts';
import type { Files } from '../world/files/files.ts';
import { EXECUTE } from '../world/files/lookup.ts';
import { baseName, joinPath } from '../world/files/paths.ts';
import { programIn } from '../world/files/programs.ts';
import { absentProgram } from './absences.ts';
import { type Command, runCommand } from './command.ts';
import type { ForkOptions } from './machine.ts';
import { FAILURE_WORK, type Proc } from './proc.ts';
import { Reader } from './reader.ts';
import { runResident } from './resident.ts';
import type { Run } from './run.ts';
import { pipe } from './streams.ts';

const SHEBANG_BYTES = 256;
const SHORT_NAME_BYTES = 15;

/** Why a program could not be started. Each caller has its own words for it. */
export class ExecError extends Error {
  /** 127 if it does not exist, else 126. */
  readonly status: number;

  constructor(message: string, status: 126 | 127) {
    super(message);
    this.status = status;
  }
}

/** The first executable of that name on `path`, else the first file of that name. */
export function searchPath(files: Files, name: Bytes, path: Bytes = SYSTEM_PATH): Bytes | undefined {
  if (name.includes('/')) return name;
  let unusable: Bytes | undefined;
  for (const directory of path.split(':')) {
    const candidate = joinPath(directory || '.', name);
    const inode = files.peek(candidate);
    if (inode?.kind !== 'file') continue;
    if (files.can(inode, EXECUTE)) return candidate;
    unusable ??= candidate;
  }
  return unusable;
}

function executableAt(files: Files, path: Bytes): Inode {
  const inode = attempt(() => files.stat(path));
  if (inode instanceof SystemError) throw new ExecError(inode.message, inode.code === 'ENOENT' ? 127 : 126);
  if (inode.kind === 'directory') throw new ExecError('Is a directory', 126);
  if (!files.can(inode, EXECUTE)) throw new ExecError('Permission denied', 126);
  return inode;
}

/** The interpreter of a script, with its argument if it has one. A script with no `#!` line is for the shell. */
function interpreterOf(inode: Inode): Bytes[] {
  const [firstLine = ''] = textOf(sliceContent(inode.content, 0, SHEBANG_BYTES)).split('\n');
  if (!firstLine.startsWith('#!')) return ['/bin/bash'];
  // The kernel keeps a carriage return, so a script that was saved with CRLF names no interpreter.
  return firstLine.endsWith('\r') ? [firstLine.slice(2)] : wordsOf(firstLine.slice(2));
}

function resolve(proc: Proc, argv: readonly Bytes[]): { command: Command | string; argv: readonly Bytes[] } {
  const [name = '', ...args] = argv;
  const path = searchPath(proc.files, name, proc.env.get('PATH'));
  if (path === undefined || path === name) proc.absence = absentProgram(proc, name);
  if (path === undefined) throw new ExecError('No such file or directory', 127);
  const inode = executableAt(proc.files, path);
  proc.absence = undefined;
  const program = programIn(inode);
  if (program) return { command: proc.machine.commands.get(program.name) ?? program.name, argv };
  const interpreter = interpreterOf(inode);
  const interpreterInode = proc.files.peek(interpreter[0] ?? '');
  const interpreting = interpreterInode && programIn(interpreterInode);
  if (!interpreting) {
    const absent = absentProgram(proc, interpreter[0] ?? '');
    proc.absence = absent && { ...absent, name };
    throw new ExecError('cannot execute: required file not found', 127);
  }
  const command = proc.machine.commands.get(interpreting.name) ?? interpreting.name;
  return { command, argv: [...interpreter, path, ...args] };
}

/** Turns this process into another program, as `execvp` does. Throws `ExecError`. */
export function* exec(proc: Proc, argv: readonly Bytes[]): Run {
  const { command, argv: fullArgv } = resolve(proc, argv);
  if (++proc.nesting > SHELL_NESTING) {
    throw new LimitError(`programs hand over to each other more than ${SHELL_NESTING} times (the nesting limit)`);
  }
  proc.process.name = baseName(argv[0] ?? '').slice(0, SHORT_NAME_BYTES);
  proc.process.title = fullArgv.join(' ');
  proc.onSignal = undefined;
  if (typeof command !== 'string') return yield* runCommand(proc, command, fullArgv);
  const kind = SERVICE_KINDS.get(command);
  if (kind?.hasFinished) return yield* runResident(proc, kind, fullArgv);
  proc.printError(`${argv[0]}: ${new NotSimulated('running this program by hand').message}\n`);
  return 126;
}

export interface SpawnOptions extends ForkOptions {
  /** The line to print if the program cannot be started. By default `caller: program: reason`. */
  describeFailure?(error: ExecError): Bytes;
}

/** Starts a program as a child, and does not wait for it. */
export function spawn(parent: Proc, argv: readonly Bytes[], options: SpawnOptions = {}): Proc {
  const caller = parent.name;
  return parent.machine.fork(parent, options, function* (child) {
    try {
      return yield* exec(child, argv);
    } catch (error) {
      if (!(error instanceof ExecError)) throw error;
      child.spend(FAILURE_WORK);
      child.printError(`${options.describeFailure?.(error) ?? `${caller}: ${argv[0]}: ${error.message}`}\n`);
      return error.status;
    }
  });
}

export function* waitFor(child: Proc): Run {
  while (!child.exit) yield { ready: () => child.exit !== undefined };
  return child.status;
}

/** Runs a program as a child, and gives its exit status. */
export function* runProgram(parent: Proc, argv: readonly Bytes[], options: SpawnOptions = {}): Run {
  return yield* waitFor(spawn(parent, argv, options));
}

/** Runs a program as a child, and gives what it wrote to the descriptors in `fds`. */
export function* captureProgram(
  parent: Proc,
  argv: readonly Bytes[],
  fds: readonly number[] = [1],
): Run<{ output: Bytes; status: number }> {
  const { readEnd, writeEnd } = pipe();
  const descriptors = new Map(parent.descriptors);
  for (const fd of fds) descriptors.set(fd, writeEnd);
  const child = spawn(parent, argv, { descriptors });
  const reader = new Reader(parent, parent.hold(readEnd));
  try {
    return { output: yield* reader.all(), status: yield* waitFor(child) };
  } finally {
    reader.close();
  }
}
