import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { table } from '../../text/table.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import type { Inode } from '../../world/files/disk.ts';
import { modeString } from '../../world/files/modes.ts';
import { joinPath, namesIn } from '../../world/files/paths.ts';
import { lookupWork } from '../../world/files/walk.ts';

const DEEPEST_LINK = 20;

interface Step {
  name: Bytes;
  level: number;
  found: Inode | SystemError;
}

/** Adds a step for each name on the way, and says whether the end was reached. */
function trace(proc: Proc, steps: Step[], directory: Bytes, path: Bytes, level: number): boolean {
  let parent = directory;
  for (const name of [...(path.startsWith('/') ? ['/'] : []), ...namesIn(path)]) {
    const here = name === '/' ? name : joinPath(parent, name);
    proc.spend(2 * lookupWork(here));
    const found = level > DEEPEST_LINK ? new SystemError('ELOOP') : attempt(() => proc.files.stat(here, false));
    steps.push({ name, level, found });
    if (found instanceof SystemError) return false;
    if (found.kind === 'symlink' && !trace(proc, steps, parent, found.target, level + 1)) return false;
    parent = here;
  }
  return true;
}

export const namei = defineCommand({
  name: 'namei',
  summary: 'follow a path name by name',
  usage: '[OPTION]... PATH...',
  options: {
    long: { flags: '-l --long', help: 'modes and owners, lined up' },
    modes: { flags: '-m --modes', help: 'show modes' },
    owners: { flags: '-o --owners', help: 'show owners and groups' },
  },
  notSimulated: '-n --nosymlinks -v --vertical -x --mountpoints -Z --context -h -V',
  *run(proc, { options: { long, modes, owners }, operands }): Run {
    if (operands.length === 0) throw new UsageError('pathname argument is missing');
    const { accounts } = proc;
    const cells = ({ name, level, found }: Step): Bytes[] => {
      const indent = long ? '  '.repeat(level) : '';
      const inode = found instanceof SystemError ? undefined : found;
      const ending =
        found instanceof SystemError ? ` - ${found.message}` : found.kind === 'symlink' && ` -> ${found.target}`;
      const people = inode ? [accounts.userName(inode.uid), accounts.groupName(inode.gid)] : ['', ''];
      const mode = inode ? modeString(inode).slice(0, long || modes ? undefined : 1) : '';
      return [mode, ...(long || owners ? people : []), `${indent}${name}${ending || ''}`];
    };
    let status = 0;
    for (const path of operands) {
      const steps: Step[] = [];
      if (!trace(proc, steps, '.', path, 0)) status = 1;
      const lines = table(steps.map(cells), '').split('\n');
      proc.print(
        `f: ${path}\n${steps.map(({ level }, index) => `${long ? '' : ' '.repeat(1 + 2 * level)}${lines[index]}\n`).join('')}`,
      );
    }
    return status;
  },
});
