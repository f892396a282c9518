import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { directoryName } from '../../world/files/paths.ts';
import { eachPath } from '../operands.ts';

export const rmdir = defineCommand({
  name: 'rmdir',
  summary: 'remove empty directories',
  usage: '[OPTION]... DIRECTORY...',
  options: {
    parents: { flags: '-p --parents', help: 'also remove each parent that the path names' },
    quiet: { flags: '--ignore-fail-on-non-empty', help: 'pass over a directory that is not empty' },
    verbose: { flags: '-v --verbose', help: 'name each directory' },
  },
  *run(proc, { options, operands }): Run {
    if (operands.length === 0) throw new UsageError('missing operand');
    const remove = (path: Bytes): void => {
      if (options.verbose) proc.print(`rmdir: removing directory, '${path}'\n`);
      if (options.quiet && proc.files.peek(path)?.entries?.size) return;
      proc.files.removeDirectory(path);
      const parent = directoryName(path);
      if (options.parents && parent !== '.' && parent !== '/') remove(parent);
    };
    return eachPath(proc, operands, remove, (path, reason) => `failed to remove '${path}': ${reason}`);
  },
});
