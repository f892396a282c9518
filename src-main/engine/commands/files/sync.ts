import { defineCommand } from '../../kernel/command.ts';
import type { Run } from '../../kernel/run.ts';
import { eachPath } from '../operands.ts';

export const sync = defineCommand({
  name: 'sync',
  summary: 'write cached data to disk',
  usage: '[FILE]...',
  notes: 'Every write here reaches the disk at once, so there is never anything to wait for.',
  options: {},
  notSimulated: '-d --data -f --file-system',
  *run(proc, { operands }): Run {
    return eachPath(
      proc,
      operands,
      (path) => proc.files.stat(path),
      (path, reason) => `error opening '${path}': ${reason}`,
    );
  },
});
