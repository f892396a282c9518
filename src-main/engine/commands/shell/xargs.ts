import { defineCommand } from '../../kernel/command.ts';
import { spawn } from '../../kernel/exec.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { ContentStream } from '../../kernel/streams.ts';
import { BYTES_PER_WORK } from '../../limits.ts';
import { quotedIfNeeded } from '../../shell/quoting.ts';
import type { Bytes } from '../../text/bytes.ts';
import { decodeEscapes } from '../../text/printf.ts';
import { signalNumber } from '../../world/signals.ts';
import { eachInput } from '../operands.ts';

const COMMAND_LINE_BYTES = 128 * 1024;
const MOST_AT_ONCE = 64;
const SOME_FAILED = 123;
const PIECE = /'([^']*)'|"([^"]*)"|\\(.)|([ \t]+)|(['"])|[^'"\\ \t]+/g;

/** The items on one line. Quotes and backslashes protect blanks. */
function itemsOf(line: Bytes, splits: boolean): Bytes[] {
  const items: Bytes[] = [];
  let item: Bytes | undefined;
  for (const [whole, single, double, escaped, blanks, stray] of line.matchAll(PIECE)) {
    if (stray) {
      const kind = stray === '"' ? 'double' : 'single';
      throw new CommandError(
        `unmatched ${kind} quote; by default quotes are special to xargs unless you use the -0 option`,
      );
    }
    if (blanks && item === undefined) continue;
    if (blanks && splits) items.push(item ?? '');
    item = blanks && splits ? undefined : (item ?? '') + (single ?? double ?? escaped ?? whole);
  }
  return item === undefined ? items : [...items, item];
}

function count(text: Bytes | undefined, flag: string, least = 1): number {
  if (text === undefined) return Number.POSITIVE_INFINITY;
  if (!/^-?\d+$/.test(text)) throw new UsageError(`invalid number "${text}" for ${flag} option`);
  if (Number(text) < least) throw new UsageError(`value ${text} for ${flag} option should be >= ${least}`);
  return Number(text);
}

/** The commands that xargs has started. */
class Children {
  started = 0;
  status = 0;
  readonly #proc: Proc;
  readonly #running = new Map<Proc, Bytes>();
  readonly #unstartable = new Set<Bytes>();

  constructor(proc: Proc) {
    this.#proc = proc;
  }

  start(argv: readonly Bytes[], keepsInput: boolean): void {
    const proc = this.#proc;
    const [name = ''] = argv;
    const descriptors = keepsInput ? proc.descriptors : new Map(proc.descriptors).set(0, new ContentStream());
    const describeFailure = ({ message }: Error): Bytes => {
      this.#unstartable.add(name);
      return `xargs: ${name}: ${message}`;
    };
    this.#running.set(spawn(proc, argv, { descriptors, describeFailure }), name);
    this.started++;
  }

  /** Waits until fewer than `most` are running. Gives false if the program cannot be started at all. */
  *fewerThan(most: number): Run<boolean> {
    while (this.#running.size >= most) {
      yield { ready: () => [...this.#running.keys()].some((child) => child.exit) };
      for (const [child, name] of this.#running) if (child.exit) this.#reap(child, name);
    }
    return this.#unstartable.size === 0;
  }

  #reap(child: Proc, name: Bytes): void {
    const { exit, status } = child;
    this.#running.delete(child);
    if (exit && 'signal' in exit)
      throw new CommandError(`${name}: terminated by signal ${signalNumber(exit.signal)}`, 125);
    if (status === 255) throw new CommandError(`${name}: exited with status 255; aborting`, 124);
    if (status !== 0) this.status = this.#unstartable.has(name) ? status : SOME_FAILED;
  }
}

/** Items on their way into one command line. */
class Batch {
  items: Bytes[] = [];
  lines = 0;
  bytes = 0;

  add(item: Bytes): void {
    this.items.push(item);
    this.bytes += item.length + 1;
  }

  take(): Bytes[] {
    const { items } = this;
    Object.assign(this, { items: [], lines: 0, bytes: 0 });
    return items;
  }
}

export const xargs = defineCommand({
  name: 'xargs',
  summary: 'run a command with arguments from standard input',
  usage: '[OPTION]... [COMMAND [ARGUMENT]...]',
  options: {
    zero: { flags: '-0 --null', help: 'items end in a zero byte, and quotes are not special' },
    delimiter: { flags: '-d --delimiter', value: 'CHARACTER', help: 'items end in this, and quotes are not special' },
    file: { flags: '-a --arg-file', value: 'FILE', help: 'read the items from a file' },
    placeholder: { flags: '-I', value: 'TEXT', help: 'run once for each line, with the line in place of TEXT' },
    replace: { flags: '-i --replace', value: 'TEXT', optional: true, help: 'the same, with {} unless TEXT is given' },
    items: { flags: '-n --max-args', value: 'COUNT', help: 'use at most this many items at a time' },
    lines: { flags: '-L --max-lines', value: 'COUNT', help: 'use at most this many lines at a time' },
    bytes: { flags: '-s --max-chars', value: 'COUNT', help: 'keep each command line within this many bytes' },
    parallel: { flags: '-P --max-procs', value: 'COUNT', help: 'run this many commands at once' },
    skipEmpty: { flags: '-r --no-run-if-empty', help: 'run nothing if there are no items' },
    verbose: { flags: '-t --verbose', help: 'print each command first' },
  },
  notSimulated: '-E -e --eof -l -o --open-tty -p --interactive --process-slot-var --show-limits -x --exit',
  parsing: 'posix',
  *run(proc, { options, operands }): Run {
    const command = operands.length > 0 ? operands : ['echo'];
    const placeholder = options.placeholder ?? (options.replace === '' ? '{}' : options.replace);
    const delimiter = options.zero ? '\0' : options.delimiter && decodeEscapes(options.delimiter, 'printf').text;
    if (delimiter !== undefined && delimiter.length !== 1)
      throw new CommandError(`invalid input delimiter specification ${options.delimiter}`);
    const mostItems = placeholder === undefined ? count(options.items, '-n') : 1;
    const mostLines = count(options.lines, '-L');
    const room = Math.min(count(options.bytes, '-s'), COMMAND_LINE_BYTES) - command.join(' ').length - 1;
    const atOnce = Math.min(count(options.parallel ?? '1', '-P', 0) || MOST_AT_ONCE, MOST_AT_ONCE);
    const children = new Children(proc);
    const batch = new Batch();
    let canRun = true;

    function* flush(): Run<void> {
      const items = batch.take();
      if (!canRun) return;
      const [item = ''] = items;
      if (placeholder) proc.spend((command.join('').length * item.length) / BYTES_PER_WORK);
      const argv = placeholder ? command.map((word) => word.split(placeholder).join(item)) : [...command, ...items];
      if (options.verbose) proc.printError(`${argv.map(quotedIfNeeded).join(' ')}\n`);
      children.start(argv, options.file !== undefined);
      canRun = yield* children.fewerThan(atOnce);
    }

    function* takeLine(line: Bytes): Run<void> {
      proc.spend(5 + line.length / 2);
      const items = delimiter ? [line] : itemsOf(line, placeholder === undefined);
      for (const item of items) {
        if (item.length >= room) throw new CommandError('argument line too long');
        if (batch.bytes + item.length >= room) yield* flush();
        batch.add(item);
        if (batch.items.length >= mostItems) yield* flush();
      }
      if (items.length > 0 && ++batch.lines >= mostLines && batch.items.length > 0) yield* flush();
    }

    const wasRead = yield* eachInput(
      proc,
      options.file === undefined ? [] : [options.file],
      function* (input): Run<void> {
        for (let lines = yield* input.lines(delimiter); lines && canRun; lines = yield* input.lines(delimiter)) {
          for (const line of lines) yield* takeLine(line);
        }
      },
    );
    if (!wasRead) return 1;
    const runsEmpty = children.started === 0 && !options.skipEmpty && placeholder === undefined;
    if (batch.items.length > 0 || runsEmpty) yield* flush();
    yield* children.fewerThan(1);
    return children.status;
  },
});
