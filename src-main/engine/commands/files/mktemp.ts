import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { Dice } from '../../world/chance.ts';
import { joinPath } from '../../world/files/paths.ts';
import { must } from '../operands.ts';

const LETTERS = [...'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789'];

export const mktemp = defineCommand({
  name: 'mktemp',
  summary: 'create a temporary file or directory',
  usage: '[OPTION]... [TEMPLATE]',
  options: {
    directory: { flags: '-d --directory', help: 'make a directory' },
    dryRun: { flags: '-u --dry-run', help: 'only print a name' },
    suffix: { flags: '--suffix', value: 'SUFFIX', help: 'end the name with this' },
    parent: { flags: '-p', value: 'DIR', help: 'make it in this directory' },
    tmpdir: { flags: '--tmpdir', value: 'DIR', optional: true, help: 'the same; by default $TMPDIR or /tmp' },
    temporary: { flags: '-t', help: 'make it in $TMPDIR or /tmp' },
  },
  notSimulated: '-q --quiet',
  *run(proc, { options, operands: [typed, extra] }): Run {
    if (extra !== undefined) throw new UsageError('too many templates');
    const parent = options.parent ?? options.tmpdir ?? (typed === undefined || options.temporary ? '' : undefined);
    const name = typed ?? 'tmp.XXXXXXXXXX';
    const template = parent === undefined ? name : joinPath(parent || proc.env.get('TMPDIR') || '/tmp', name);
    const end = template.lastIndexOf('X') + 1;
    let start = end;
    while (template[start - 1] === 'X') start--;
    if (end - start < 3) throw new CommandError(`too few X's in template '${name}'`);
    const dice = new Dice(proc.world.seed, `mktemp ${proc.process.pid} ${proc.world.now}`);
    let path: Bytes;
    do {
      proc.spend(40 + template.length);
      const letters = Array.from({ length: end - start }, () => dice.pick(LETTERS)).join('');
      path = template.slice(0, start) + letters + template.slice(end) + (options.suffix ?? '');
    } while (proc.files.peek(path, false));
    const doing = `failed to create ${options.directory ? 'directory' : 'file'} via template '${template}'`;
    const create = (): unknown =>
      options.directory ? proc.files.makeDirectory(path, 0o700) : proc.files.openToWrite(path, 'append', 0o600);
    if (!options.dryRun) must(doing, create);
    proc.print(`${path}\n`);
    return 0;
  },
});
