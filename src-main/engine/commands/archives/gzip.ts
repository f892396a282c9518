import { defineCommand } from '../../kernel/command.ts';
import type { Arguments } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { attempt } from '../../world/errno.ts';
import { type Segment, totalSize } from '../../world/files/content.ts';
import { compress, decompress, GzipError, isCompressed } from '../../world/files/gzip.ts';
import { baseName } from '../../world/files/paths.ts';
import { walk } from '../../world/files/walk.ts';
import { fill, pour, preserve, segmentsOf, takeTime } from '../files/transfer.ts';
import { must } from '../operands.ts';

const WARNING = 2;
const COMPRESSED_BYTES_PER_MS = 150_000;
const UNPACKED_BYTES_PER_MS = 600_000;

const OPTIONS = {
  decompress: { flags: '-d --decompress --uncompress', help: 'decompress' },
  stdout: { flags: '-c --stdout --to-stdout', help: 'write to standard output, and keep the files' },
  keep: { flags: '-k --keep', help: 'keep the original files' },
  force: { flags: '-f --force', help: 'overwrite files; with -cd, pass plain data through' },
  recursive: { flags: '-r --recursive', help: 'go through directories' },
  test: { flags: '-t --test', help: 'check compressed files' },
  list: { flags: '-l --list', help: 'show sizes before and after' },
  suffix: { flags: '-S --suffix', value: 'SUFFIX', help: 'use this in place of .gz' },
  noName: { flags: '-n --no-name', help: 'store no name or time, which ours never does' },
  quiet: { flags: '-q --quiet', help: 'keep warnings quiet' },
  verbose: { flags: '-v --verbose', help: 'report on each file' },
  level: { flags: '-1 -2 -3 -4 -5 -6 -7 -8 -9 --fast --best', help: 'the level; ours come to the same size' },
} as const;

type Options = Arguments<typeof OPTIONS>['options'];

/** Compresses, in the time that it would take. */
export function* pack(proc: Proc, content: readonly Segment[]): Run<Segment[]> {
  yield* takeTime(proc, totalSize(content), COMPRESSED_BYTES_PER_MS);
  return compress(content, (work) => proc.spend(work));
}

/** Decompresses. A fault in the data is a `CommandError` about `name`. */
export function unpack(proc: Proc, content: readonly Segment[], name: Bytes): Segment[] {
  try {
    return decompress(content, (work) => proc.spend(work));
  } catch (error) {
    throw error instanceof GzipError ? new CommandError(`${name}: ${error.message}`) : error;
  }
}

function saving(before: readonly Segment[], after: readonly Segment[], { decompress }: Options): string {
  const [packed, plain] = (decompress ? [before, after] : [after, before]).map(totalSize);
  return `${(plain ? 100 - (100 * (packed ?? 0)) / plain : 0).toFixed(1).padStart(5)}%`;
}

function outputName(path: Bytes, { decompress, suffix = '.gz' }: Options): Bytes {
  if (!decompress && path.endsWith(suffix))
    throw new CommandError(`${path} already has ${suffix} suffix -- unchanged`, 0);
  if (!decompress) return path + suffix;
  if (path.endsWith(suffix)) return path.slice(0, -suffix.length);
  if (path.endsWith('.tgz')) return `${path.slice(0, -4)}.tar`;
  throw new CommandError(`${path}: unknown suffix -- ignored`, WARNING);
}

function* read(proc: Proc, path: Bytes): Run<Segment[]> {
  const input = must(path, () => proc.open(path));
  const content = yield* segmentsOf(proc, input);
  input.close();
  return content;
}

function* convertToStream(proc: Proc, path: Bytes, options: Options): Run<void> {
  if (!options.force && !options.decompress && proc.stream(1).terminal) {
    throw new CommandError(
      'compressed data not written to a terminal. Use -f to force compression.\nFor help, type: gzip -h',
    );
  }
  const before = yield* read(proc, path);
  let after = before;
  if (!options.decompress) after = yield* pack(proc, before);
  else if (!options.force || isCompressed(before)) after = unpack(proc, before, path === '-' ? 'stdin' : path);
  if (options.list) {
    const sizes = [before, after].map((content) => String(totalSize(content)).padStart(19)).join(' ');
    return proc.print(`${sizes} ${saving(before, after, options)} ${path.replace(/\.gz$/, '')}\n`);
  }
  if (options.test) return proc.printError(options.verbose ? `${path}:\t OK\n` : '');
  const failure = yield* pour(proc, proc.stream(1), after);
  if (failure) throw new CommandError(`stdout: ${failure.message}`);
}

function* convertInPlace(proc: Proc, path: Bytes, options: Options): Run<void> {
  const { files } = proc;
  const inode = must(path, () => files.stat(path, options.force));
  if (inode.kind === 'symlink') throw new CommandError(`${path}: Too many levels of symbolic links`);
  if (inode.kind !== 'file') throw new CommandError(`${path} is not a directory or a regular file - ignored`, WARNING);
  if (inode.links > 1 && !options.force)
    throw new CommandError(`${path} has ${inode.links - 1} other link -- file ignored`, WARNING);
  const output = outputName(path, options);
  const before = yield* read(proc, path);
  const exists = files.peek(output, false);
  if (exists && !options.force) throw new CommandError(`${output} already exists;\tnot overwritten`, WARNING);
  const after = options.decompress ? unpack(proc, before, path) : yield* pack(proc, before);
  if (options.decompress) yield* takeTime(proc, totalSize(before), UNPACKED_BYTES_PER_MS);
  if (exists) must(output, () => files.unlink(output));
  const failure = yield* fill(proc, output, after, 0o600);
  if (failure) {
    attempt(() => files.unlink(output));
    throw new CommandError(`${output}: ${failure.message}`);
  }
  preserve(proc, inode, output);
  if (!options.keep) must(path, () => files.unlink(path));
  const verb = options.keep ? 'created' : 'replaced with';
  if (options.verbose) proc.printError(`${path}:\t${saving(before, after, options)} -- ${verb} ${output}\n`);
}

function filesMeant(proc: Proc, path: Bytes, { recursive, decompress, suffix = '.gz' }: Options): Bytes[] {
  const inode = proc.files.peek(path);
  if (!inode && decompress && path !== '-' && !path.endsWith(suffix)) return [path + suffix];
  if (inode?.kind !== 'directory' || !recursive) return [path];
  const below = [...walk(proc, path, 'start')].filter((step) => 'inode' in step && step.inode.kind === 'file');
  return below.map((step) => step.path).filter((name) => name.endsWith(suffix) === decompress);
}

function* convert(proc: Proc, path: Bytes, options: Options): Run {
  try {
    if (proc.files.peek(path)?.kind === 'directory')
      throw new CommandError(`${path} is a directory -- ignored`, WARNING);
    yield* (options.stdout || path === '-' ? convertToStream : convertInPlace)(proc, path, options);
    return 0;
  } catch (error) {
    if (!(error instanceof CommandError)) throw error;
    if (error.status === 1 || !options.quiet) proc.printError(`gzip: ${error.message}\n`);
    return error.status;
  }
}

export const gzip = defineCommand({
  name: 'gzip',
  aliases: ['gunzip', 'zcat'],
  summary: 'compress or expand files',
  usage: '[OPTION]... [FILE]...',
  notes: 'gunzip is gzip -d, and zcat is gzip -cd.',
  options: OPTIONS,
  notSimulated: '-N --name --rsyncable --synchronous -L --license -a --ascii -h -V',
  *run(proc, args): Run {
    const name = baseName(args.calledAs);
    const inspects = args.options.test || args.options.list;
    const options = {
      ...args.options,
      decompress: args.options.decompress || inspects || name === 'gunzip' || name === 'zcat',
      stdout: args.options.stdout || inspects || name === 'zcat',
    };
    if (options.suffix === '') throw new CommandError("invalid suffix ''");
    if (options.list) proc.print('         compressed        uncompressed  ratio uncompressed_name\n');
    const statuses = new Set<number>();
    for (const operand of args.operands.length > 0 ? args.operands : ['-']) {
      for (const path of filesMeant(proc, operand, options)) statuses.add(yield* convert(proc, path, options));
    }
    return statuses.has(1) ? 1 : Math.max(0, ...statuses);
  },
});
