import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { canonicalPath, type Existence, relativePath } from '../../world/files/canonical.ts';
import { absolutePath, baseName, directoryName } from '../../world/files/paths.ts';
import { lookupWork } from '../../world/files/walk.ts';
import { eachPath, must } from '../operands.ts';
import { lastOf } from './conventions.ts';

const ZERO = { flags: '-z --zero', help: 'end each name with NUL' } as const;
const EXISTENCE = {
  all: { flags: '-e --canonicalize-existing', help: 'resolve every link; all of the path must exist' },
  none: { flags: '-m --canonicalize-missing', help: 'resolve every link; none of the path need exist' },
} as const;

function requireOperand(operands: readonly Bytes[]): void {
  if (operands.length === 0) throw new UsageError('missing operand');
}

export const basename = defineCommand({
  name: 'basename',
  summary: 'strip the directory and a suffix from file names',
  usage: 'NAME [SUFFIX]',
  parsing: 'posix',
  options: {
    multiple: { flags: '-a --multiple', help: 'every operand is a name' },
    suffix: { flags: '-s --suffix', value: 'SUFFIX', help: 'remove this; implies -a' },
    zero: ZERO,
  },
  *run(proc, { options, operands }): Run {
    requireOperand(operands);
    const many = options.multiple || options.suffix !== undefined;
    if (!many && operands.length > 2) throw new UsageError(`extra operand '${operands[2]}'`);
    const suffix = (many ? options.suffix : operands[1]) ?? '';
    return eachPath(proc, many ? operands : operands.slice(0, 1), (path) => {
      const name = baseName(path);
      const end = name !== suffix && name.endsWith(suffix) ? name.length - suffix.length : undefined;
      proc.print(name.slice(0, end) + (options.zero ? '\0' : '\n'));
    });
  },
});

export const dirname = defineCommand({
  name: 'dirname',
  summary: 'strip the last part from file names',
  usage: '[OPTION] NAME...',
  options: { zero: ZERO },
  *run(proc, { options, operands }): Run {
    requireOperand(operands);
    return eachPath(proc, operands, (path) => proc.print(directoryName(path) + (options.zero ? '\0' : '\n')));
  },
});

export const readlink = defineCommand({
  name: 'readlink',
  summary: 'print where symbolic links point',
  usage: '[OPTION]... FILE...',
  options: {
    'all-but-last': { flags: '-f --canonicalize', help: 'resolve every link; the last name need not exist' },
    ...EXISTENCE,
    bare: { flags: '-n --no-newline', help: 'print no newline' },
    quiet: { flags: '-q -s --quiet --silent', help: 'keep failures quiet, as by default' },
    verbose: { flags: '-v --verbose', help: 'report failures' },
    zero: ZERO,
  },
  *run(proc, { options, operands, given }): Run {
    requireOperand(operands);
    const existence = lastOf<Existence>(given, 'all', 'all-but-last', 'none');
    const end = options.zero ? '\0' : '\n';
    const read = (path: Bytes): Bytes => {
      proc.spend(lookupWork(path) * (1 + path.length / 8));
      if (existence) return canonicalPath(proc.files, path, existence);
      const inode = proc.files.stat(path, false);
      if (inode.kind !== 'symlink') throw new SystemError('EINVAL');
      return inode.target;
    };
    let status = 0;
    for (const path of operands) {
      const target = attempt(() => read(path));
      if (target instanceof SystemError) status = 1;
      if (!(target instanceof SystemError)) proc.print(options.bare && operands.length === 1 ? target : target + end);
      else if (lastOf(given, 'quiet', 'verbose') === 'verbose') proc.warn(`${path}: ${target.message}`);
    }
    return status;
  },
});

export const realpath = defineCommand({
  name: 'realpath',
  summary: 'print resolved absolute paths',
  usage: '[OPTION]... FILE...',
  options: {
    ...EXISTENCE,
    strip: { flags: '-s --strip --no-symlinks', help: 'leave links as they are' },
    relativeTo: { flags: '--relative-to', value: 'DIR', help: 'print the way there from this directory' },
    zero: ZERO,
  },
  notSimulated: '-L --logical -P --physical -q --quiet --relative-base',
  *run(proc, { options, operands, given }): Run {
    requireOperand(operands);
    const { relativeTo } = options;
    const resolve = (path: Bytes): Bytes => {
      proc.spend(lookupWork(path) * (1 + path.length / 8));
      const real = canonicalPath(proc.files, path, lastOf<Existence>(given, 'all', 'none') ?? 'all-but-last');
      return options.strip ? absolutePath(proc.process.cwd, path) : real;
    };
    const base = relativeTo && must(relativeTo, () => resolve(relativeTo));
    return eachPath(proc, operands, (path) => {
      proc.print((base ? relativePath(base, resolve(path)) : resolve(path)) + (options.zero ? '\0' : '\n'));
    });
  },
});
