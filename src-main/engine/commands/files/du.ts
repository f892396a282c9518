import { defineCommand } from '../../kernel/command.ts';
import { type Arguments, UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { matchesGlob } from '../../text/glob.ts';
import { KIB, parseSize } from '../../text/sizes.ts';
import { strftime } from '../../text/time.ts';
import { allocatedBytes, type Inode } from '../../world/files/disk.ts';
import { namesIn } from '../../world/files/paths.ts';
import { type Visit, walk } from '../../world/files/walk.ts';
import { describeWalkFailure, lastOf } from './conventions.ts';
import type { SizeUnit } from './size-units.ts';
import { sizeUnitIn, unitOf } from './size-units.ts';

const OPTIONS = {
  all: { flags: '-a --all', help: 'list files as well as directories' },
  summarize: { flags: '-s --summarize', help: 'one line for each operand' },
  depth: { flags: '-d --max-depth', value: 'N', help: 'list no deeper than this' },
  total: { flags: '-c --total', help: 'add a grand total' },
  separate: { flags: '-S --separate-dirs', help: 'leave subdirectories out of each figure' },
  threshold: { flags: '-t --threshold', value: 'SIZE', help: 'list only what is larger, or if negative smaller' },
  exclude: { flags: '--exclude', value: 'PATTERN', repeats: true, help: 'leave out what matches' },
  oneFileSystem: { flags: '-x --one-file-system', help: 'stay on this mount' },
  apparent: { flags: '--apparent-size', help: 'count lengths, not disk space' },
  inodes: { flags: '--inodes', help: 'count files' },
  countLinks: { flags: '-l --count-links', help: 'count a file once for each name' },
  human: { flags: '-h --human-readable', help: 'sizes such as 1.5G' },
  si: { flags: '--si', help: 'the same, in powers of 1000' },
  bytes: { flags: '-b --bytes', help: 'lengths in bytes' },
  kibibytes: { flags: '-k', help: 'in KiB' },
  mebibytes: { flags: '-m', help: 'in MiB' },
  blockSize: { flags: '-B --block-size', value: 'SIZE', help: 'in this unit' },
  time: { flags: '--time', help: 'show the latest change' },
  always: { flags: '-L --dereference', help: 'follow every symbolic link' },
  start: { flags: '-D -H --dereference-args', help: 'follow links that are operands' },
  never: { flags: '-P --no-dereference', help: 'follow none, as by default' },
  zero: { flags: '-0 --null', help: 'end lines with NUL' },
} as const;

interface Usage {
  size: number;
  /** Without subdirectories. */
  own: number;
  latest: number;
}

/** Whether a pattern matches the path or any of its tails, as `--exclude` does in du and tar. */
export function isExcluded(proc: Proc, patterns: readonly Bytes[], path: Bytes): boolean {
  if (patterns.length === 0) return false;
  const names = namesIn(path);
  const tails = [path, ...names.map((_, index) => names.slice(index).join('/'))];
  proc.spend(patterns.length * tails.length * (5 + path.length / 8));
  return patterns.some((pattern) => tails.some((tail) => matchesGlob(pattern, tail)));
}

class Survey {
  status = 0;
  readonly total: Usage = { size: 0, own: 0, latest: 0 };
  readonly #seen = new Set<number>();
  readonly #proc: Proc;
  readonly #args: Arguments<typeof OPTIONS>;
  readonly #unit: SizeUnit;
  readonly #threshold: number;

  constructor(proc: Proc, args: Arguments<typeof OPTIONS>) {
    const { threshold = '0', inodes } = args.options;
    const least = parseSize(threshold.replace(/^-/, ''));
    if (least === undefined) throw new CommandError(`invalid -t argument '${threshold}'`);
    const unit = sizeUnitIn(args.given) ?? unitOf(KIB);
    this.#proc = proc;
    this.#args = args;
    this.#unit = inodes && unit.bytes > 0 ? unitOf(1) : unit;
    this.#threshold = threshold.startsWith('-') ? -least : least;
  }

  *measure(start: Bytes): Run<void> {
    const mount = this.#proc.files.peek(start)?.mount;
    const open = [this.total];
    for (const step of walk(this.#proc, start, lastOf(this.#args.given, 'always', 'start', 'never'))) {
      if ('error' in step) {
        this.#proc.warn(describeWalkFailure(step));
        this.status = 1;
        continue;
      }
      if (step.kind === 'enter') {
        step.skip = !this.#counts(step, mount);
        if (step.skip) continue;
        const size = this.#sizeOf(step.inode);
        open.push({ size, own: size, latest: step.inode.modifiedAt });
        step.skip = step.inode.kind !== 'directory' || step.inode.generated !== null;
      }
      if (step.kind === 'leave' || step.skip) this.#close(step, open);
      if (this.#proc.shouldPause) yield* this.#proc.pause();
    }
  }

  print(size: number, latest: number, name: Bytes): void {
    const { time, zero } = this.#args.options;
    this.#proc.print(
      `${this.#unit.format(size)}\t${time ? strftime('%F %R\t', latest) : ''}${name}${zero ? '\0' : '\n'}`,
    );
  }

  #counts({ path, inode, depth }: Visit, mount: string | undefined): boolean {
    const { oneFileSystem, exclude, countLinks } = this.#args.options;
    if ((oneFileSystem && depth > 0 && inode.mount !== mount) || isExcluded(this.#proc, exclude, path)) return false;
    if (this.#seen.has(inode.number) && !countLinks && !inode.generated) return false;
    this.#seen.add(inode.number);
    return true;
  }

  #sizeOf(inode: Inode): number {
    const { inodes, apparent, bytes } = this.#args.options;
    if (inodes) return 1;
    return apparent || bytes ? inode.size : allocatedBytes(inode);
  }

  #close({ path, depth, inode }: Visit, open: Usage[]): void {
    const { options } = this.#args;
    const usage = open.pop() ?? this.total;
    const parent = open.at(-1) ?? this.total;
    const isDirectory = inode.kind === 'directory';
    parent.size += usage.size;
    parent.latest = Math.max(parent.latest, usage.latest);
    if (!isDirectory) parent.own += usage.size;
    const deepest = options.summarize ? 0 : Number(options.depth ?? Number.POSITIVE_INFINITY);
    const size = options.separate ? usage.own : usage.size;
    const passes = this.#threshold < 0 ? size <= -this.#threshold : size >= this.#threshold;
    if (passes && depth <= deepest && (isDirectory || options.all || depth === 0)) this.print(size, usage.latest, path);
  }
}

export const du = defineCommand({
  name: 'du',
  summary: 'estimate file space usage',
  usage: '[OPTION]... [FILE]...',
  options: OPTIONS,
  notSimulated: '--files0-from --time-style -X --exclude-from',
  *run(proc, args): Run {
    const { options, operands } = args;
    const { depth = '0' } = options;
    if (!/^\d+$/.test(depth)) throw new UsageError(`invalid maximum depth '${depth}'`);
    if (options.summarize && options.all) throw new UsageError('cannot both summarize and show all entries');
    if (options.summarize && depth !== '0')
      throw new UsageError(`warning: summarizing conflicts with --max-depth=${depth}`);
    const survey = new Survey(proc, args);
    for (const path of operands.length > 0 ? operands : ['.']) yield* survey.measure(path);
    if (options.total) survey.print(survey.total.size, survey.total.latest, 'total');
    return survey.status;
  },
});
