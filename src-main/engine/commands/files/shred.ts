import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { filler } from '../../world/files/content.ts';
import { BLOCK_BYTES } from '../../world/files/disk.ts';
import { NOISE } from '../../world/files/gzip.ts';
import { forEach, must } from '../operands.ts';
import { takeTime } from './transfer.ts';

export const shred = defineCommand({
  name: 'shred',
  summary: 'overwrite files to hide what they held',
  usage: '[OPTION]... FILE...',
  options: {
    passes: { flags: '-n --iterations', value: 'N', help: 'overwrite this often, not three times' },
    zero: { flags: '-z --zero', help: 'end with a pass of zeros' },
    remove: { flags: '-u --remove', help: 'remove each file afterwards' },
  },
  notSimulated: '-f --force --random-source -s --size -v --verbose -x --exact',
  *run(proc, { options: { passes = '3', zero, remove }, operands }): Run {
    if (operands.length === 0) throw new UsageError('missing file operand');
    if (!/^\d{1,4}$/.test(passes)) throw new CommandError(`invalid number of passes: '${passes}'`);
    const count = Number(passes) + (zero ? 1 : 0);
    return yield* forEach(proc, operands, function* (path): Run<void> {
      const doing = `${path}: failed to open for writing`;
      const size = Math.ceil(must(doing, () => proc.files.stat(path)).size / BLOCK_BYTES) * BLOCK_BYTES;
      if (count > 0) must(doing, () => proc.files.write(path, filler(zero ? '\0' : NOISE, size)));
      yield* takeTime(proc, size * count);
      if (remove) must(`${path}: failed to remove`, () => proc.files.unlink(path));
    });
  },
});
