import { defineCommand } from '../../kernel/command.ts';
import { type Arguments, UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { parseDate } from '../../text/dates.ts';
import { strftime } from '../../text/time.ts';
import { forEach, must } from '../operands.ts';
import { quoted, timeOf } from './conventions.ts';

const OPTIONS = {
  accessed: { flags: '-a', help: 'set only the time of access' },
  modified: { flags: '-m', help: 'set only the time of modification' },
  noCreate: { flags: '-c --no-create', help: 'do not create files' },
  date: { flags: '-d --date', value: 'DATE', help: "use this time, such as '2 days ago'" },
  stamp: { flags: '-t', value: 'STAMP', help: 'use [[CC]YY]MMDDhhmm[.ss]' },
  reference: { flags: '-r --reference', value: 'FILE', help: "use this file's time" },
  linkItself: { flags: '-h --no-dereference', help: 'change a link, not what it points to' },
} as const;

function parseStamp(stamp: Bytes, now: number): number | undefined {
  const [, year, rest, second = '00'] = /^(\d\d|\d{4})?(\d{8})(?:\.(\d\d))?$/.exec(stamp) ?? [];
  if (!rest) return undefined;
  const century = Number(year) < 69 ? '20' : '19';
  const fullYear = year?.padStart(4, century) ?? strftime('%Y', now);
  return parseDate(`${fullYear}-${rest.replace(/(..)(..)(..)(..)/, '$1-$2 $3:$4')}:${second}`, now);
}

function wantedTime(proc: Proc, { date, stamp, reference }: Arguments<typeof OPTIONS>['options']): number {
  let base = proc.world.now;
  if (reference !== undefined) {
    base = must(`failed to get attributes of ${quoted(reference)}`, () => proc.files.stat(reference)).modifiedAt;
  }
  if (stamp === undefined && date === undefined) return base;
  const time = stamp === undefined ? parseDate(date ?? '', base) : parseStamp(stamp, base);
  if (time === undefined) throw new CommandError(`invalid date format '${stamp ?? date}'`);
  return time;
}

export const touch = defineCommand({
  name: 'touch',
  summary: 'change file timestamps, creating files that are missing',
  usage: '[OPTION]... FILE...',
  options: OPTIONS,
  notSimulated: '-f --time',
  *run(proc, { options, operands }): Run {
    const { files } = proc;
    const time = wantedTime(proc, options);
    if (operands.length === 0) throw new UsageError('missing file operand');
    const follow = !options.linkItself;
    return yield* forEach(proc, operands, (path) => {
      const existing = files.peek(path, follow);
      if (!existing && options.noCreate) return;
      const opens = follow && existing?.kind !== 'directory';
      must(`${opens ? 'cannot touch' : 'setting times of'} ${quoted(path)}`, () => {
        const inode = existing ?? (follow ? files.openToWrite(path, 'append').inode : files.stat(path, false));
        const accessed = options.modified && !options.accessed ? timeOf(inode, 'accessed') : time;
        if (options.modified || !options.accessed) files.setModified(path, time, follow);
        files.setAccessed(path, accessed, follow);
      });
    });
  },
});
