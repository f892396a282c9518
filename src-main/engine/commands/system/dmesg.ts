import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import { type Arguments, UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { type Bytes, joinLines } from '../../text/bytes.ts';
import { parseDate } from '../../text/dates.ts';
import { MINUTE, SECOND, strftime } from '../../text/time.ts';
import { type JournalEntry, PRIORITIES } from '../../world/journal.ts';
import { followJournal, readJournal, sinceBoot } from '../units/journalctl/entries.ts';

const LEVELS = PRIORITIES.map((priority) => priority.replace('warning', 'warn'));
const LINE_WORK = 25;

const OPTIONS = {
  clock: { flags: '-T --ctime', help: 'print times by the calendar' },
  human: { flags: '-H --human -e --reltime', help: 'print the minute, and offsets within it' },
  noTime: { flags: '-t --notime', help: 'print no times' },
  format: { flags: '--time-format', value: 'FORMAT', help: 'ctime, iso, reltime or notime' },
  levels: { flags: '-l --level', value: 'LIST', help: `only these of ${LEVELS.join(', ')}` },
  decode: { flags: '-x --decode', help: 'print the facility and the level' },
  since: { flags: '--since', value: 'TIME', help: 'from this time' },
  until: { flags: '--until', value: 'TIME', help: 'up to this time' },
  follow: { flags: '-w --follow', help: 'keep printing new messages' },
  followNew: { flags: '-W --follow-new', help: 'print only new messages' },
  usual: { flags: '-k --kernel -P --nopager', help: 'what is always done here' },
} as const;

type Options = Arguments<typeof OPTIONS>['options'];

const levelOf = ({ priority }: JournalEntry): string => LEVELS[PRIORITIES.indexOf(priority)] ?? priority;

function stamper({ host }: Proc, { format, clock, human, noTime }: Options): (time: number) => string {
  if (noTime || format === 'notime') return () => '';
  if (clock || format === 'ctime') return (time) => strftime('[%c] ', time);
  if (format === 'iso') return (time) => strftime('%FT%T,%6N%:z ', time);
  if (format === 'delta') throw new NotSimulated('the time format delta');
  if (format !== undefined && format !== 'reltime') throw new CommandError(`unknown time format: ${format}`);
  if (!human && !format) return (time) => `${sinceBoot(host, time)} `;
  let previous = 0;
  return (time) => {
    const offset = `+${((time - previous) / SECOND).toFixed(6)}`.padStart(11);
    const isNewMinute = Math.floor(time / MINUTE) !== Math.floor(previous / MINUTE);
    previous = time;
    return isNewMinute ? strftime('[%b%e %R] ', time) : `[${offset}] `;
  };
}

function filterOf({ world }: Proc, options: Options): (entry: JournalEntry) => boolean {
  const levels = options.levels?.split(',') ?? LEVELS;
  const unknown = levels.find((level) => !LEVELS.includes(level));
  if (unknown !== undefined) throw new CommandError(`unknown level '${unknown}'`);
  const timeOf = (text: Bytes | undefined, usual: number): number => {
    const time = text === undefined ? usual : parseDate(text, world.now);
    if (time === undefined) throw new CommandError(`invalid time value "${text}"`);
    return time;
  };
  const [since, until] = [timeOf(options.since, 0), timeOf(options.until, Number.POSITIVE_INFINITY)];
  return (entry) =>
    entry.facility === 'kern' && entry.time >= since && entry.time <= until && levels.includes(levelOf(entry));
}

export const dmesg = defineCommand({
  name: 'dmesg',
  summary: "print the kernel's messages",
  usage: '[OPTION]...',
  notes: 'As on Debian, it needs root. journalctl -k does not.',
  options: OPTIONS,
  notSimulated: `-C --clear -c --read-clear -D --console-off -E --console-on -F --file -f --facility -J --json -L --color
    -n --console-level -p --force-prefix -r --raw --noescape -S --syslog -s --buffer-size -u --userspace -d --show-delta
    -h -V`,
  *run(proc, { options, operands }): Run {
    if (operands.length > 0) throw new UsageError('bad usage');
    const isWanted = filterOf(proc, options);
    const stamp = stamper(proc, options);
    if (!proc.isRoot) throw new CommandError('read kernel buffer failed: Operation not permitted');
    const label = (entry: JournalEntry): string => (options.decode ? `kern  :${levelOf(entry).padEnd(6)}: ` : '');
    const show = (entries: JournalEntry[]): void => {
      const wanted = entries.filter(isWanted);
      proc.spend(wanted.length * LINE_WORK);
      proc.print(joinLines(wanted.map((entry) => label(entry) + stamp(entry.time) + entry.message)));
    };
    const journal = readJournal(proc);
    if (!options.followNew) show(journal);
    return options.follow || options.followNew ? yield* followJournal(proc, show) : 0;
  },
});
