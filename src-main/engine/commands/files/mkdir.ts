import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { parseMode } from '../../world/files/modes.ts';
import { lookupWork } from '../../world/files/walk.ts';
import { forEach, must } from '../operands.ts';
import { quoted } from './conventions.ts';

/** Makes whichever directories on the way to `path` are missing, and `path` itself. Gives those that it made. */
export function makeWithParents(proc: Proc, path: Bytes, mode?: number): Bytes[] {
  const made: Bytes[] = [];
  const ends = [...path.matchAll(/[^/]+/g)].map((name) => name.index + name[0].length);
  for (const end of path === '' ? [0] : ends) {
    const step = path.slice(0, end);
    const isLast = end === ends.at(-1);
    proc.spend(2 * lookupWork(step));
    const kind = proc.files.peek(step)?.kind;
    if (kind === 'directory') continue;
    if (kind && !isLast) throw new CommandError(`cannot create directory ${quoted(step)}: Not a directory`);
    must(`cannot create directory ${quoted(step)}`, () => proc.files.makeDirectory(step, isLast ? mode : undefined));
    made.push(step);
  }
  return made;
}

export const mkdir = defineCommand({
  name: 'mkdir',
  summary: 'make directories',
  usage: '[OPTION]... DIRECTORY...',
  options: {
    mode: { flags: '-m --mode', value: 'MODE', help: 'give them this mode, as in chmod' },
    parents: { flags: '-p --parents', help: 'make missing parents, and accept a directory that exists' },
    verbose: { flags: '-v --verbose', help: 'name each new directory' },
  },
  notSimulated: '-Z --context',
  *run(proc, { options, operands }): Run {
    if (operands.length === 0) throw new UsageError('missing operand');
    const change = options.mode === undefined ? undefined : parseMode(options.mode);
    if (options.mode !== undefined && !change) throw new CommandError(`invalid mode '${options.mode}'`);
    const mode = change?.(0o777, true, proc.process.umask);
    return yield* forEach(proc, operands, (path) => {
      if (!options.parents) must(`cannot create directory ${quoted(path)}`, () => proc.files.makeDirectory(path, mode));
      const made = options.parents ? makeWithParents(proc, path, mode) : [path];
      if (options.verbose) for (const step of made) proc.print(`mkdir: created directory ${quoted(step)}\n`);
    });
  },
});
