import { defineCommand } from '../../kernel/command.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { type Bytes, encodeUtf8 } from '../../text/bytes.ts';
import { humanSize } from '../../text/sizes.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { joinPath } from '../../world/files/paths.ts';
import { lookupWork } from '../../world/files/walk.ts';
import { coloured } from './ls/colours.ts';

const MIDDLE = { mark: encodeUtf8('├── '), below: encodeUtf8('│   ') };
const LAST = { mark: encodeUtf8('└── '), below: '    ' };

export const tree = defineCommand({
  name: 'tree',
  summary: 'draw the contents of directories',
  usage: '[OPTION]... [DIRECTORY]...',
  options: {
    all: { flags: '-a', help: 'include names that start with a dot' },
    directories: { flags: '-d', help: 'directories only' },
    level: { flags: '-L', value: 'LEVEL', help: 'go no deeper than this' },
    human: { flags: '-h', help: 'show sizes' },
  },
  notSimulated:
    '-A -C -c -D -F -f -g -H -I -i -J -l -N -n -o -P -p -Q -q -R -r -S -s -t -U -u -v -X -x --du --dirsfirst --noreport --prune',
  *run(proc, { options, operands }): Run {
    const { files } = proc;
    const deepest = Number(options.level ?? Number.POSITIVE_INFINITY);
    if (!(deepest >= 1)) throw new CommandError('Invalid level, must be greater than 0.');
    const count = { directories: 0, files: 0 };
    let status = 0;
    function* draw(path: Bytes, name: Bytes, lead: Bytes, indent: Bytes, depth: number): Run<void> {
      proc.spend(3 * lookupWork(path));
      const inode = files.peek(path, depth === 0);
      const opens = depth === 0 || (inode?.kind === 'directory' && depth < deepest);
      const listed = opens ? attempt(() => files.list(path)) : [];
      const size = options.human && inode ? `[${humanSize(inode.size).padStart(4)}]  ` : '';
      const target = inode?.kind === 'symlink' ? ` -> ${inode.target}` : '';
      const failure = listed instanceof SystemError ? '  [error opening dir]' : '';
      proc.print(`${lead}${size}${proc.screen ? coloured(name, inode) : name}${target}${failure}\n`);
      if (inode) count[files.peek(path)?.kind === 'directory' ? 'directories' : 'files']++;
      if (failure) status = 2;
      const names = (listed instanceof SystemError ? [] : listed)
        .filter((child) => options.all || !child.startsWith('.'))
        .filter((child) => !options.directories || files.peek(joinPath(path, child))?.kind === 'directory');
      if (proc.shouldPause) yield* proc.pause();
      for (const child of names) {
        const { mark, below } = child === names.at(-1) ? LAST : MIDDLE;
        yield* draw(joinPath(path, child), child, indent + mark, indent + below, depth + 1);
      }
    }
    for (const path of operands.length > 0 ? operands : ['.']) yield* draw(path, path, '', '', 0);
    const fileCount = options.directories ? '' : `, ${count.files} file${count.files === 1 ? '' : 's'}`;
    proc.print(`\n${count.directories} director${count.directories === 1 ? 'y' : 'ies'}${fileCount}\n`);
    return status;
  },
});
