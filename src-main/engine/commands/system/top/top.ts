import { NotSimulated } from '../../../errors.ts';
import { defineCommand } from '../../../kernel/command.ts';
import type { Arguments } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import { type Bytes, joinLines } from '../../../text/bytes.ts';
import { SECOND } from '../../../text/time.ts';
import { fullScreen } from '../../viewers/screen.ts';
import { uidOf } from '../process-table.ts';
import { repeatEvery } from '../repeat.ts';
import { FIELDS, frameOf, type View } from './frame.ts';
import { KEYS_HELP, showLive } from './live.ts';

const SHORTEST_DELAY_MS = 100;
const OTHER_FIELDS = /^(PPID|UID|GROUP|TTY|TIME|SWAP|CODE|DATA|USED|nTH|nMaj|nMin|OOMs|OOMa|WCHAN|P)$/;

const OPTIONS = {
  batch: { flags: '-b --batch-mode', help: 'print frames one after another' },
  frames: { flags: '-n --iterations', value: 'N', help: 'stop after N frames' },
  delay: { flags: '-d --delay', value: 'SECONDS', help: 'the time between frames, instead of 3' },
  order: { flags: '-o --sort-override', value: 'FIELD', help: 'sort by this; with - in front, lowest first' },
  pids: { flags: '-p --pid', value: 'PIDS', repeats: true, help: 'only these processes' },
  user: { flags: '-u --filter-only-euser -U --filter-any-user', value: 'USER', help: "only this user's" },
  commandLines: { flags: '-c --cmdline-toggle', help: 'show whole command lines' },
  hideIdle: { flags: '-i --idle-toggle', help: 'leave out idle processes' },
  eachCore: { flags: '-1 --single-cpu-toggle', help: 'a line for each core' },
  threads: { flags: '-H --threads-show', help: 'list threads, of which each process has one' },
  width: { flags: '-w --width', value: 'COLUMNS', optional: true, help: 'cut batch lines at this width' },
} as const;

type Options = Arguments<typeof OPTIONS>['options'];

function numberIn(text: Bytes, pattern: RegExp, what: string): number {
  if (!pattern.test(text)) throw new CommandError(`bad ${what} '${text}'`);
  return Number(text);
}

function viewOf(proc: Proc, { order = '%CPU', pids, user, commandLines, eachCore, hideIdle }: Options): View {
  const sortBy = order.replace(/^[-+]/, '');
  if (OTHER_FIELDS.test(sortBy)) throw new NotSimulated(`the field ${sortBy}`);
  if (!FIELDS.has(sortBy)) throw new CommandError(`unrecognized field name '${sortBy}'`);
  const wanted = new Set(pids.flatMap((list) => list.split(',')).map((pid) => numberIn(pid, /^\d+$/, 'pid')));
  const uid = user === undefined ? undefined : uidOf(proc, user);
  if (user !== undefined && uid === undefined) throw new CommandError('Invalid user');
  return {
    sortBy,
    ascending: order.startsWith('-'),
    commandLines,
    eachCore,
    hideIdle,
    isShown: ({ process }) => (wanted.size === 0 || wanted.has(process.pid)) && process.uid === (uid ?? process.uid),
  };
}

export const top = defineCommand({
  name: 'top',
  summary: 'watch processes, the busiest first',
  usage: '[OPTION]...',
  notes: `${KEYS_HELP}.\nWithout a screen it prints one frame, or as many as -n asks for.`,
  options: OPTIONS,
  prepare: (words) =>
    words.flatMap((word, index) => {
      if (/^-[bciH1]*w$/.test(words[index - 1] ?? '') && /^\d+$/.test(word)) return `--width=${word}`;
      return word;
    }),
  notSimulated:
    '-E --scale-summary-mem -e --scale-task-mem -O --list-fields -S --accum-time-toggle -s --secure-mode -h -V',
  describeMisuse: ({ message }) => `top: ${message}\n`,
  *run(proc, { options, operands }): Run {
    if (operands.length > 0) throw new CommandError(`unknown option '${operands[0]}'`);
    const view = viewOf(proc, options);
    const seconds = numberIn(options.delay ?? '3', /^\d{1,6}(\.\d+)?$/, 'delay interval');
    const delayMs = Math.max(SHORTEST_DELAY_MS, Math.round(seconds * SECOND));
    const frames =
      options.frames === undefined ? undefined : numberIn(options.frames, /^0*[1-9]\d*$/, 'iterations argument');
    const width = options.width ? numberIn(options.width, /^\d+$/, 'width arg') : undefined;
    const { screen } = proc;
    if (screen && !options.batch && frames !== 1 && !proc.background) {
      yield* fullScreen(proc, screen, showLive(proc, screen, view, delayMs, frames ?? Number.POSITIVE_INFINITY));
      return 0;
    }
    yield* repeatEvery(proc, delayMs, frames ?? (screen ? undefined : 1), function* (index): Run<void> {
      const { summary, heading, tasks } = frameOf(proc, view);
      const lines = [...(index > 0 ? [''] : []), ...summary, '', heading, ...tasks];
      proc.print(joinLines(lines.map((line) => line.slice(0, width ?? screen?.columns))));
    });
    return 0;
  },
});
