import { defineCommand } from '../../kernel/command.ts';
import { type Arguments, parseArguments, UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Reader } from '../../kernel/reader.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { SECOND } from '../../text/time.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { sliceContent } from '../../world/files/content.ts';
import { cannotOpen, END_OPTIONS, headerPrinter, portionOf, reportsDirectory } from './ends.ts';
import { type Followed, type Following, follow } from './follow.ts';
import { wholeNumber } from './input.ts';
import { allSegments, type Portion, startOfLast, takeFirst, takeRest } from './portions.ts';

/** The real tail is woken by the kernel. Looking this often feels the same. */
const POLL_MS = 250;

const OPTIONS = {
  lines: { flags: '-n --lines', value: '[+]NUM', help: 'the last NUM lines (10), or with + from line NUM on' },
  bytes: { flags: '-c --bytes', value: '[+]NUM', help: 'the same in bytes' },
  follow: { flags: '-f', help: 'go on printing what is added to the open file' },
  followBy: { flags: '--follow', value: 'HOW', optional: true, help: "follow the 'descriptor' (as -f) or the 'name'" },
  followName: { flags: '-F', help: 'follow the name across rotation, and retry' },
  retry: { flags: '--retry', help: 'keep trying to open a missing file' },
  pid: { flags: '--pid', value: 'PID', help: 'stop following when that process has ended' },
  interval: { flags: '-s --sleep-interval', value: 'SECONDS', help: 'how long to wait between looks' },
  ...END_OPTIONS,
} as const;

type TailArguments = Arguments<typeof OPTIONS>;

/** The old forms `-5`, `-5f` and `-5c` count only with no other option and at most one file. */
function expandShortCount(words: readonly Bytes[]): Bytes[] {
  const [first = '', ...rest] = words;
  const [, count, unit, follows] = /^-(\d+)([cl]?)(f?)$/.exec(first) ?? [];
  const isAlone = rest[0] === '--' ? rest.length <= 2 : rest.length <= 1 && !/^-./.test(rest[0] ?? '');
  return count && isAlone ? [`-${follows}${unit === 'c' ? 'c' : 'n'}${count}`, ...rest] : [...words];
}

/** Reads the old form `tail +5 FILE` as `tail -n +5 FILE`. */
function modernised(args: TailArguments): TailArguments {
  const [first = '', ...rest] = args.operands;
  if (args.given.length > 0 || rest.length > 1 || !/^\+\d+$/.test(first)) return args;
  return parseArguments({ options: OPTIONS }, [args.calledAs, '-n', first, '--', ...rest]);
}

function followingOf({ options }: TailArguments): Omit<Following, 'announce'> | undefined {
  const { followBy, followName, interval, pid } = options;
  if (!options.follow && !followName && followBy === undefined) return undefined;
  if (followBy && !'name'.startsWith(followBy) && !'descriptor'.startsWith(followBy)) {
    throw new UsageError(`invalid argument '${followBy}' for '--follow'`);
  }
  if (interval !== undefined && !/^(\d+(\.\d*)?|\.\d+)$/.test(interval)) {
    throw new CommandError(`invalid number of seconds: '${interval}'`);
  }
  return {
    byName: followName || followBy?.startsWith('n') === true,
    retry: followName || options.retry,
    intervalMs: Math.max(POLL_MS, Number(interval ?? 0) * SECOND),
    pid: pid === undefined ? undefined : wholeNumber(pid, 'invalid PID'),
  };
}

function* printEnd(proc: Proc, input: Reader, portion: Portion & { sign: string }): Run<void> {
  if (portion.sign === '+') {
    yield* takeFirst(input, { ...portion, count: portion.count - 1 });
    return yield* takeRest(input, (segment) => proc.print(segment));
  }
  const content = yield* allSegments(input);
  for (const segment of sliceContent(content, startOfLast(input, content, portion))) {
    proc.print(segment);
    yield* proc.pause();
  }
}

function openOrReport(proc: Proc, path: Bytes): Reader | undefined {
  const input = attempt(() => proc.open(path));
  if (!(input instanceof SystemError)) return input;
  proc.warn(cannotOpen(path, input.message));
  return undefined;
}

export const tail = defineCommand({
  name: 'tail',
  summary: 'print the end of files, and follow them as they grow',
  usage: '[OPTION]... [FILE]...',
  options: OPTIONS,
  prepare: expandShortCount,
  describeMisuse: ({ flag = '', message }) =>
    /^-\d$/.test(flag)
      ? `tail: option used in invalid context -- ${flag.slice(1)}\n`
      : `tail: ${message}\nTry 'tail --help' for more information.\n`,
  notSimulated: '--max-unchanged-stats',
  *run(proc, typed): Run {
    const args = modernised(typed);
    const portion = portionOf(args);
    const following = followingOf(args);
    const printHeader = headerPrinter(proc, args);
    let shown: Followed | undefined;
    const announce = (file: Followed): void => {
      if (file !== shown) printHeader(file.path);
      shown = file;
    };
    const files: Followed[] = [];
    for (const path of args.operands.length > 0 ? args.operands : ['-']) {
      const file = { path, input: openOrReport(proc, path) };
      files.push(file);
      if (!file.input) continue;
      announce(file);
      if (reportsDirectory(proc, path)) file.input = undefined;
      else yield* printEnd(proc, file.input, portion);
      if (!following) file.input?.close();
    }
    const status = files.every((file) => file.input) ? 0 : 1;
    // A pipe that has ended cannot grow.
    const growing = files.filter(({ path, input }) => path !== '-' || (input && proc.inodeOf(input.stream)));
    if (following && growing.length > 0) yield* follow(proc, growing, { ...following, announce });
    return status;
  },
});
