import { defineCommand } from '../../../kernel/command.ts';
import { UsageError } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import { type Bytes, compareBytes } from '../../../text/bytes.ts';
import { matchesGlob } from '../../../text/glob.ts';
import { attempt, SystemError } from '../../../world/errno.ts';
import { baseName, joinPath } from '../../../world/files/paths.ts';
import { refuseExtra } from '../input.ts';
import { TROUBLE } from './copies.ts';
import { diffFiles, type Operand, type Style, styleOf } from './files.ts';
import { type DiffArguments, type DiffOptions, NOT_SIMULATED, OPTIONS } from './options.ts';

const ENTRY_WORK = 100;

interface Task {
  proc: Proc;
  options: DiffOptions;
  style: Style;
  /** The command as it is repeated above each pair of files in a directory. */
  command: Bytes;
}

type Pair = [Operand, Operand];

const isDirectory = (proc: Proc, { path }: Operand): boolean => proc.files.peek(path)?.kind === 'directory';

function namesIn({ proc, options }: Task, { path, absent }: Operand): Set<Bytes> {
  const names = absent ? [] : attempt(() => proc.files.list(path));
  if (names instanceof SystemError) throw new CommandError(`${path}: ${names.message}`, TROUBLE);
  return new Set(names.filter((name) => !options.excluded.some((glob) => matchesGlob(glob, name))));
}

/** `ancestors` are the inodes of the directories above, by which a loop of symbolic links is noticed. */
function* diffDirectories(task: Task, [first, second]: Pair, ancestors: readonly string[]): Run {
  const { proc, options } = task;
  const here = [first, second].map(({ path }) => proc.files.peek(path)?.number).join();
  if (ancestors.includes(here)) throw new CommandError(`${first.path}: recursive directory loop`, TROUBLE);
  const [olds, news] = [namesIn(task, first), namesIn(task, second)];
  let status = 0;
  for (const name of [...new Set([...olds, ...news])].sort(compareBytes)) {
    proc.spend(ENTRY_WORK + first.path.length);
    yield* proc.pause();
    if (options.newFile || (olds.has(name) && news.has(name))) {
      const before = { path: joinPath(first.path, name), absent: !olds.has(name) };
      const after = { path: joinPath(second.path, name), absent: !news.has(name) };
      status = Math.max(status, yield* diffEntries(task, [before, after], [...ancestors, here]));
    } else {
      proc.print(`Only in ${olds.has(name) ? first.path : second.path}: ${name}\n`);
      status = Math.max(status, 1);
    }
  }
  return status;
}

function* diffEntries(task: Task, pair: Pair, ancestors: readonly string[]): Run {
  const { proc, options } = task;
  const [{ path: first }, { path: second }] = pair;
  try {
    if (!pair.some((operand) => isDirectory(proc, operand))) {
      const banner = ancestors.length > 0 ? `${task.command} ${first} ${second}\n` : '';
      return yield* diffFiles(proc, pair, options, task.style, banner);
    }
    if (!pair.every((operand) => operand.absent || isDirectory(proc, operand))) {
      const [one, other] = pair.map((operand) => (isDirectory(proc, operand) ? 'directory' : 'regular file'));
      proc.print(`File ${first} is a ${one} while file ${second} is a ${other}\n`);
      return 1;
    }
    if (options.recursive || ancestors.length === 0) return yield* diffDirectories(task, pair, ancestors);
    proc.print(`Common subdirectories: ${first} and ${second}\n`);
    return 0;
  } catch (error) {
    if (!(error instanceof CommandError)) throw error;
    proc.warn(error.message);
    return TROUBLE;
  }
}

/** A file that is compared with a directory meets the file of its own name there. */
function pairOf(proc: Proc, { options, operands }: DiffArguments): Pair {
  const [first, second] = operands;
  if (first === undefined || second === undefined) throw new UsageError(`missing operand after '${first ?? 'diff'}'`);
  refuseExtra(operands, 2);
  const isMissing = (path: Bytes): boolean => !/^(-$|\/dev\/)/.test(path) && !proc.files.peek(path);
  const operandOf = (path: Bytes, other: Bytes): Operand => {
    const absent = options.newFile && isMissing(path) && !isMissing(other);
    const [kind, otherKind] = [path, other].map((name) => proc.files.peek(name)?.kind);
    const meetsFile = kind === 'directory' && otherKind !== 'directory' && !(options.newFile && isMissing(other));
    if (meetsFile && isMissing(other)) throw new CommandError(`${other}: No such file or directory`, TROUBLE);
    return { path: meetsFile ? joinPath(path, baseName(other)) : path, absent };
  };
  return [operandOf(first, second), operandOf(second, first)];
}

export const diff = defineCommand({
  name: 'diff',
  summary: 'compare files line by line',
  usage: '[OPTION]... FILE1 FILE2',
  options: OPTIONS,
  notSimulated: NOT_SIMULATED,
  usageStatus: TROUBLE,
  describeMisuse: ({ message }) => `diff: ${message}\ndiff: Try 'diff --help' for more information.\n`,
  *run(proc, args): Run {
    const switches = proc.process.title
      .split(' ')
      .slice(1)
      .filter((word) => !args.operands.includes(word));
    const task = { proc, options: args.options, style: styleOf(args), command: ['diff', ...switches].join(' ') };
    return yield* diffEntries(task, pairOf(proc, args), []);
  },
});
