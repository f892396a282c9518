import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import { captureProgram, runProgram } from '../../kernel/exec.ts';
import { type Arguments, UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Terminal } from '../../kernel/terminal.ts';
import { type Bytes, linesOf } from '../../text/bytes.ts';
import { SECOND, strftime } from '../../text/time.ts';
import { clipped, rowsOf } from './layout.ts';
import { drawPage, fullScreen } from './screen.ts';

const LEAST_SECONDS = 0.1;
const MOST_SECONDS = 31 * 24 * 3600;
const COMMAND_FAILED = 8;

const OPTIONS = {
  interval: { flags: '-n --interval', value: 'SECONDS', help: 'the time between runs; by default 2' },
  differences: { flags: '-d --differences', value: 'permanent', optional: true, help: 'mark what has changed' },
  noTitle: { flags: '-t --no-title', help: 'hide the heading' },
  exitOnChange: { flags: '-g --chgexit', help: 'leave when the output changes' },
  exitOnError: { flags: '-e --errexit', help: 'leave when the command fails' },
  colours: { flags: '-c --color', help: 'show colours' },
  noWrap: { flags: '-w --no-wrap', help: 'cut long lines' },
  direct: { flags: '-x --exec', help: 'run the command without a shell' },
} as const;

interface Watched {
  options: Arguments<typeof OPTIONS>['options'];
  argv: Bytes[];
  title: Bytes;
  seconds: number;
}

function secondsOf(text = '2'): number {
  if (!/^(\d+[.,]?\d*|[.,]\d+)$/.test(text))
    throw new CommandError(`failed to parse argument: '${text}': Invalid argument`);
  return Math.min(MOST_SECONDS, Math.max(LEAST_SECONDS, Number(text.replace(',', '.'))));
}

function heading(proc: Proc, { title, seconds }: Watched, columns: number): Bytes {
  const right = ` ${proc.host.name}: ${strftime('%a %b %e %H:%M:%S %Y', proc.world.now)}`;
  const room = Math.max(0, columns - right.length);
  return clipped(`Every ${seconds.toFixed(1)}s: ${title}`.slice(0, room).padEnd(room) + right, columns);
}

function draw(proc: Proc, terminal: Terminal, watched: Watched, lines: Bytes[], earlier: Bytes[]): void {
  const { options } = watched;
  const rows = lines.flatMap((line, index) => {
    const text = options.colours ? line : line.replace(/\x1b\[[\d;]*[mK]/g, '');
    proc.spend(2 * text.length);
    return rowsOf(text, {
      width: terminal.columns,
      colours: options.colours,
      shift: options.noWrap ? 0 : undefined,
      isMarked: (offset) => options.differences !== undefined && line[offset] !== earlier[index]?.[offset],
    });
  });
  drawPage(proc, terminal, options.noTitle ? rows : [heading(proc, watched, terminal.columns), '', ...rows]);
}

function* showLive(proc: Proc, terminal: Terminal, watched: Watched): Run {
  const { options, argv, seconds } = watched;
  let earlier: Bytes[] | undefined;
  for (;;) {
    const { output, status } = yield* captureProgram(proc, argv, [1, 2]);
    const lines = linesOf(output).slice(0, terminal.rows);
    draw(proc, terminal, watched, lines, earlier ?? lines);
    if (options.exitOnError && status !== 0) return COMMAND_FAILED;
    if (options.exitOnChange && earlier && earlier.join('\n') !== lines.join('\n')) return 0;
    earlier = lines;
    const key = yield* terminal.readKey(proc, Math.round(seconds * SECOND));
    if (key === 'q' || key === '\x03') return 0;
  }
}

export const watch = defineCommand({
  name: 'watch',
  summary: 'run a command again and again, and show its output',
  usage: '[OPTION]... COMMAND',
  notes: 'Ctrl-C or q leaves. Without a screen the command runs once.',
  options: OPTIONS,
  notSimulated: '-b --beep -p --precise -q --equexit -h -v',
  parsing: 'posix',
  *run(proc, { options, operands }): Run {
    if (operands.length === 0) throw new UsageError('no command given');
    if (options.differences) throw new NotSimulated('marking differences permanently');
    const title = operands.join(' ');
    const argv = options.direct ? operands : ['/bin/bash', '-c', title];
    const watched = { options, argv, title, seconds: secondsOf(options.interval) };
    const terminal = proc.screen;
    if (terminal) return yield* fullScreen(proc, terminal, showLive(proc, terminal, watched));
    const status = yield* runProgram(proc, argv);
    proc.warn('there is no screen, so the command ran once; to repeat it, use a loop with sleep');
    return options.exitOnError && status !== 0 ? COMMAND_FAILED : 0;
  },
});
