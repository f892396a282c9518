import { defineCommand } from '../../kernel/command.ts';
import type { Run } from '../../kernel/run.ts';
import { type Bytes, joinLines } from '../../text/bytes.ts';
import type { Files } from '../../world/files/files.ts';
import { EXECUTE } from '../../world/files/lookup.ts';
import { joinPath } from '../../world/files/paths.ts';

/** Every executable that a name could mean, in the order of the search. */
export function executablesNamed(files: Files, name: Bytes, searched: Bytes = ''): Bytes[] {
  const candidates = name.includes('/')
    ? [name]
    : searched.split(':').map((directory) => joinPath(directory || '.', name));
  return candidates.filter((path) => {
    const inode = files.peek(path);
    return inode?.kind === 'file' && files.can(inode, EXECUTE);
  });
}

export const which = defineCommand({
  name: 'which',
  summary: 'find a program on the PATH',
  usage: '[-a] NAME...',
  options: { all: { flags: '-a', help: 'print every match' } },
  parsing: 'posix',
  usageStatus: 2,
  describeMisuse: ({ flag }) => `Illegal option ${flag}\nUsage: /usr/bin/which [-a] args\n`,
  *run(proc, { options, operands }): Run {
    let status = Number(operands.length === 0);
    for (const name of operands) {
      proc.spend(100);
      const paths = executablesNamed(proc.files, name, proc.env.get('PATH'));
      proc.print(joinLines(options.all ? paths : paths.slice(0, 1)));
      if (paths.length === 0) status = 1;
    }
    return status;
  },
});
