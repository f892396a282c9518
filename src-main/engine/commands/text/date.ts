import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import { type Arguments, UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { type Moment, parseMoment } from '../../text/dates.ts';
import { strftime } from '../../text/time.ts';
import { setClock, timeOn } from '../../world/clock.ts';
import { must } from '../operands.ts';
import { mapLines, openOrFail, refuseExtra } from './input.ts';

const PARSE_WORK = 40;
const DIRECTIVE_WORK = 8;
const UTC_NAMES = /^:?((Etc\/)?(UTC|GMT|Universal|Zulu)([-+]?0)?)?$/;
const RARE_DIRECTIVE = /^%([#+EO]|::|[-_0^]{2}|[-_0^]?\d{4})/;

const ISO_FORMATS = {
  date: '%F',
  hours: '%FT%H%:z',
  minutes: '%FT%R%:z',
  seconds: '%FT%T%:z',
  ns: '%FT%T,%N%:z',
};
const RFC_3339_FORMATS = { date: '%F', seconds: '%F %T%:z', ns: '%F %T.%N%:z' };

const OPTIONS = {
  date: { flags: '-d --date', value: 'TEXT', help: "show that time, such as '10 minutes ago' or @1710252002" },
  file: { flags: '-f --file', value: 'FILE', help: 'like -d, for each line of FILE' },
  reference: { flags: '-r --reference', value: 'FILE', help: 'show when FILE was last changed' },
  iso: { flags: '-I --iso-8601', value: 'UNIT', optional: true, help: 'ISO 8601: date, hours, minutes, seconds or ns' },
  email: { flags: '-R --rfc-email --rfc-2822 --rfc-822', help: 'the form that mail uses' },
  rfc3339: { flags: '--rfc-3339', value: 'UNIT', help: 'RFC 3339: date, seconds or ns' },
  set: { flags: '-s --set', value: 'TEXT', help: 'set the clock' },
  utc: { flags: '-u --utc --universal', help: 'use UTC, whatever TZ says' },
} as const;

type DateArguments = Arguments<typeof OPTIONS>;

function formatNamed(formats: Record<string, string>, unit: Bytes, flag: string): string {
  const format = Object.entries(formats).find(([name]) => name.startsWith(unit))?.[1];
  if (format === undefined) throw new UsageError(`invalid argument '${unit}' for '${flag}'`);
  return format;
}

function formatOf({ options, operands }: DateArguments): Bytes {
  refuseExtra(operands, 1);
  const [operand] = operands;
  if (operand !== undefined && !operand.startsWith('+')) {
    if ((options.date ?? options.file ?? options.reference) !== undefined) {
      throw new UsageError(
        `the argument '${operand}' lacks a leading '+';\nwhen using an option to specify date(s), any non-option\nargument must be a format string beginning with '+'`,
      );
    }
    if (/^\d{8,12}(\.\d\d)?$/.test(operand)) throw new NotSimulated('setting the clock without -s');
    throw new CommandError(`invalid date '${operand}'`);
  }
  const formats = operands.map((text) => text.slice(1));
  if (options.iso !== undefined) formats.push(formatNamed(ISO_FORMATS, options.iso, '--iso-8601'));
  if (options.rfc3339 !== undefined) formats.push(formatNamed(RFC_3339_FORMATS, options.rfc3339, '--rfc-3339'));
  if (options.email) formats.push('%a, %d %b %Y %T %z');
  if (formats.length > 1) throw new CommandError('multiple output formats specified');
  return formats[0] ?? '%a %b %e %T %Z %Y';
}

function render(proc: Proc, format: Bytes, { time, nanoseconds }: Moment): Bytes {
  const fraction = strftime('%3N', time) + String(nanoseconds).padStart(6, '0');
  const text = format.replace(/%[-_0^#+]*\d*:*[EO]?./gs, (directive) => {
    proc.spend(DIRECTIVE_WORK);
    if (RARE_DIRECTIVE.test(directive)) throw new NotSimulated(`the format ${directive}`);
    const digits = /^%([1-9]?)N$/.exec(directive)?.[1];
    const field = digits === undefined ? strftime(directive, time) : fraction.slice(0, Number(digits || 9));
    proc.spend(field.length);
    return field;
  });
  return `${text}\n`;
}

function momentOf(proc: Proc, text: Bytes): Moment | undefined {
  proc.spend(PARSE_WORK);
  if (text.startsWith('TZ=')) throw new NotSimulated('a time zone other than UTC');
  const moment = parseMoment(text, timeOn(proc.world, proc.host));
  if (!moment) proc.warn(`invalid date '${text}'`);
  return moment;
}

function setTo(proc: Proc, text: Bytes): boolean {
  const moment = momentOf(proc, text);
  if (!moment) return false;
  if (!proc.isRoot) throw new CommandError('cannot set date: Operation not permitted');
  setClock(proc.world, proc.host, moment.time);
  proc.changed('setting', 'set', 'the clock');
  return true;
}

function modifiedAt(proc: Proc, path: Bytes): number {
  const inode = must(path, () => proc.files.stat(path));
  return inode.modifiedAt;
}

export const date = defineCommand({
  name: 'date',
  summary: 'print a date and time',
  usage: '[OPTION]... [+FORMAT]',
  notes: 'FORMAT is that of strftime, such as %F %T or %s. Every host keeps UTC.',
  options: OPTIONS,
  notSimulated: '--debug --resolution',
  *run(proc, args): Run {
    const { date: text, file, reference, utc, set } = args.options;
    if ([text, file, reference].filter((source) => source !== undefined).length > 1) {
      throw new UsageError('the options to specify dates for printing are mutually exclusive');
    }
    if (!utc && !UTC_NAMES.test(proc.env.get('TZ') ?? '')) throw new NotSimulated('a time zone other than UTC');
    const format = formatOf(args);
    if (set !== undefined && !setTo(proc, set)) return 1;
    proc.consulted('clock');
    let status = 0;
    const convert = (line: Bytes): Bytes => {
      const moment = momentOf(proc, line);
      if (!moment) status = 1;
      return moment ? render(proc, format, moment) : '';
    };
    if (file !== undefined) yield* mapLines(proc, openOrFail(proc, file), convert);
    else if (text !== undefined) proc.print(convert(text));
    else {
      const time = reference === undefined ? timeOn(proc.world, proc.host) : modifiedAt(proc, reference);
      proc.print(render(proc, format, { time, nanoseconds: 0 }));
    }
    return status;
  },
});
