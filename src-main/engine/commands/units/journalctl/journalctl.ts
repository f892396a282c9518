import { NotSimulated } from '../../../errors.ts';
import { defineCommand } from '../../../kernel/command.ts';
import type { Arguments } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import { parseSpan } from '../../../services/systemd/spans.ts';
import { type Bytes, joinLines } from '../../../text/bytes.ts';
import { MIB, parseSize } from '../../../text/sizes.ts';
import { strftime } from '../../../text/time.ts';
import { Dice } from '../../../world/chance.ts';
import type { JournalEntry } from '../../../world/journal.ts';
import { Refusal, reportingRefusal } from '../../refusal.ts';
import { fieldsOf, followJournal, formatEntries, mayReadJournal, OUTPUT_MODES, readJournal } from './entries.ts';
import { byFacility, byFields, byPattern, byPriority, byUnit, type Filter, parseTimestamp } from './filters.ts';

const LINES_WHEN_FOLLOWING = 10;
const LINES_AT_END = 1000;
const FILE_GROWTH_BYTES = 8 * MIB;
const ENTRY_OVERHEAD_BYTES = 300;
const FIELDS_WORK = 20;
const THIS_BOOT = /^(|[-+]?0|1|all)$/;

const OPTIONS = {
  units: { flags: '-u --unit', value: 'UNIT', repeats: true, help: 'entries from or about this unit' },
  tags: { flags: '-t --identifier', value: 'TAG', repeats: true, help: 'entries with this syslog identifier' },
  priority: { flags: '-p --priority', value: 'LEVEL', help: 'this level and worse, or a range such as err..info' },
  facility: { flags: '--facility', value: 'LIST', help: 'entries of these facilities' },
  grep: { flags: '-g --grep', value: 'PATTERN', help: 'entries whose message matches' },
  kernel: { flags: '-k --dmesg', help: 'kernel messages only' },
  boot: { flags: '-b --boot', value: 'OFFSET', optional: true, help: 'entries of one boot' },
  since: { flags: '-S --since', value: 'TIME', help: 'from a time such as "10 min ago", -1h, today or 08:30' },
  until: { flags: '-U --until', value: 'TIME', help: 'up to a time' },
  lines: { flags: '-n --lines', value: 'N', optional: true, help: 'only the last N entries' },
  end: { flags: '-e --pager-end', help: `only the last ${LINES_AT_END} entries` },
  follow: { flags: '-f --follow', help: 'keep printing new entries' },
  reverse: { flags: '-r --reverse', help: 'newest first' },
  output: { flags: '-o --output', value: 'MODE', help: OUTPUT_MODES.join(', ') },
  noHostname: { flags: '--no-hostname', help: 'leave out the host' },
  quiet: { flags: '-q --quiet', help: 'leave out remarks' },
  catalog: { flags: '-x --catalog', help: 'add explanations from the message catalogue, which is empty here' },
  usual: { flags: '--no-pager -l --full -a --all --utc --system', help: 'what is always done here' },
  usage: { flags: '--disk-usage', help: 'the size of the journal' },
  field: { flags: '-F --field', value: 'FIELD', help: 'the values that this field has' },
  vacuumSize: { flags: '--vacuum-size', value: 'SIZE', help: 'remove archived files, of which there are none' },
  vacuumTime: { flags: '--vacuum-time', value: 'TIME', help: 'the same, by age' },
  boots: { flags: '--list-boots', help: 'the boots that the journal covers' },
} as const;

type Options = Arguments<typeof OPTIONS>['options'];

/** -n and -b take the next word only if it looks like their argument, which getopt cannot express. */
function attachArguments(words: readonly Bytes[]): Bytes[] {
  const attached: Bytes[] = [];
  for (const word of words) {
    const last = attached.at(-1) ?? '';
    const isWanted = /^(-[a-z]*[nb]|--lines|--boot)$/.test(last) && /^([-+]?\d+|all)$/.test(word);
    if (isWanted) attached[attached.length - 1] = `${last}${last.startsWith('--') ? '=' : ''}${word}`;
    else attached.push(word);
  }
  return attached;
}

function filtersOf(proc: Proc, options: Options, matches: Bytes[]): Filter[] {
  const since = options.since === undefined ? 0 : parseTimestamp(options.since, proc.world.now);
  const until = options.until === undefined ? Number.POSITIVE_INFINITY : parseTimestamp(options.until, proc.world.now);
  if (since > until) throw new Refusal('--since= must be before --until=.');
  const filters: Filter[] = [({ time }) => time >= since && time <= until];
  if (options.units.length > 0) filters.push(byUnit(proc, options.units));
  if (options.tags.length > 0) filters.push(({ tag }) => options.tags.includes(tag));
  if (options.kernel) filters.push(({ facility }) => facility === 'kern');
  if (options.priority !== undefined) filters.push(byPriority(options.priority));
  if (options.facility !== undefined) filters.push(byFacility(options.facility));
  if (matches.length > 0) filters.push(byFields(proc, matches));
  if (options.grep !== undefined) filters.push(byPattern(proc, options.grep));
  return filters;
}

function lineCount({ lines, end, follow, since }: Options): number {
  if (lines === '') return LINES_WHEN_FOLLOWING;
  if (lines !== undefined && /^\+?\d+$/.test(lines)) return Number(lines);
  if (lines !== undefined && lines !== 'all') throw new Refusal(`Failed to parse lines '${lines}'`);
  if (lines === undefined && end) return LINES_AT_END;
  return lines === undefined && follow && since === undefined ? LINES_WHEN_FOLLOWING : Number.POSITIVE_INFINITY;
}

function describeUsage(journal: readonly JournalEntry[]): Bytes {
  const bytes = journal.reduce((sum, entry) => sum + ENTRY_OVERHEAD_BYTES + entry.message.length, 0);
  const size = (Math.ceil(bytes / FILE_GROWTH_BYTES) * FILE_GROWTH_BYTES) / MIB;
  return `Archived and active journals take up ${size.toFixed(1)}M in the file system.\n`;
}

function describeBoots({ world, host }: Proc, journal: readonly JournalEntry[]): Bytes {
  const times = [journal[0], journal.at(-1)].map((entry) => strftime('%a %F %T %Z', entry?.time ?? world.now));
  const id = new Dice(world.seed, `boot ${host.name}`).hex(32);
  return `IDX ${'BOOT ID'.padEnd(32)} ${'FIRST ENTRY'.padEnd(27)} LAST ENTRY\n  0 ${id} ${times.join(' ')}\n`;
}

/** Only archived files are ever removed, and the journal is one active file. */
function vacuum(proc: Proc, { vacuumSize, vacuumTime }: Options): number {
  if (vacuumSize !== undefined && parseSize(vacuumSize) === undefined)
    throw new Refusal(`Failed to parse vacuum size: ${vacuumSize}`);
  if (vacuumTime !== undefined && parseSpan(vacuumTime) === undefined)
    throw new Refusal(`Failed to parse vacuum time: ${vacuumTime}`);
  proc.printError('Vacuuming done, freed 0B of archived journals from /run/log/journal.\n');
  return 0;
}

function listValues(proc: Proc, journal: readonly JournalEntry[], field: Bytes): number {
  proc.spend(journal.length * FIELDS_WORK);
  const values = new Set(journal.flatMap((entry) => fieldsOf(proc.host, entry).get(field) ?? []));
  if (values.size === 0 && field.startsWith('_')) throw new NotSimulated(`the field ${field}`);
  proc.print(joinLines([...values]));
  return 0;
}

function* showJournal(proc: Proc, options: Options, matches: Bytes[]): Run {
  const style = { mode: options.output ?? 'short', hostname: !options.noHostname };
  if (!OUTPUT_MODES.includes(style.mode)) throw new Refusal(`Unknown output format '${style.mode}'.`);
  if (options.follow && options.reverse) throw new Refusal('Please specify either --reverse= or --follow=, not both.');
  if (!mayReadJournal(proc)) throw new Refusal('No journal files were opened due to insufficient permissions.');
  if (!THIS_BOOT.test(options.boot ?? ''))
    throw new Refusal(`Data from the specified boot (${options.boot}) is not available: No such boot ID in journal`);
  if ((options.vacuumSize ?? options.vacuumTime) !== undefined) return vacuum(proc, options);
  const journal = readJournal(proc);
  if (options.field !== undefined) return listValues(proc, journal, options.field);
  if (options.usage || options.boots) {
    proc.print(options.usage ? describeUsage(journal) : describeBoots(proc, journal));
    return 0;
  }
  const filters = filtersOf(proc, options, matches);
  const isWanted: Filter = (entry) => filters.every((filter) => filter(entry));
  const found = journal.filter(isWanted);
  const shown = found.slice(Math.max(0, found.length - lineCount(options)));
  proc.print(formatEntries(proc, options.reverse ? shown.reverse() : shown, style));
  if (options.follow)
    return yield* followJournal(proc, (entries) => proc.print(formatEntries(proc, entries.filter(isWanted), style)));
  if (shown.length === 0 && !options.quiet && !/^(cat|json)/.test(style.mode)) proc.print('-- No entries --\n');
  return shown.length === 0 && options.grep !== undefined ? 1 : 0;
}

export const journalctl = defineCommand({
  name: 'journalctl',
  summary: "read systemd's journal",
  usage: '[OPTION]... [FIELD=VALUE]...',
  notes: 'No pager is ever started. The journal is kept in memory and covers this boot only.',
  options: OPTIONS,
  prepare: attachArguments,
  notSimulated: `--user -M --machine -m --merge -D --directory --file --root --image --namespace -c --cursor
    --after-cursor --cursor-file --user-unit --case-sensitive --output-fields --show-cursor --no-full --no-tail
    --interval --verify-key --force --setup-keys -h -N --fields --vacuum-files
    --verify --sync --relinquish-var --smart-relinquish-var --flush --rotate --header --list-catalog --dump-catalog
    --update-catalog`,
  describeMisuse: ({ message }) => `journalctl: ${message}\n`,
  complete: (proc) => proc.host.units.keys(),
  run: (proc, { options, operands }): Run => reportingRefusal(proc, showJournal(proc, options, operands)),
});
