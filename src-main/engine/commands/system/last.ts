import { defineCommand } from '../../kernel/command.ts';
import type { Arguments } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { type Bytes, joinLines, linesOf } from '../../text/bytes.ts';
import { parseDate } from '../../text/dates.ts';
import { strftime } from '../../text/time.ts';
import { baseName } from '../../world/files/paths.ts';
import { BASTION } from '../../world/network/addresses.ts';
import { KERNEL_RELEASE } from '../../world/procfs/platform.ts';
import { readJournal } from '../units/journalctl/entries.ts';
import { loginShells } from './logins.ts';

const ACCEPTED = /^Accepted \w+ for (\S+) from (\S+)/;
const FAILED = /^Failed password for (?:invalid user )?(\S+) from (\S+)/;
const VISIT_WORK = 50;

const OPTIONS = {
  limit: { flags: '-n --limit', value: 'N', help: 'only the newest N' },
  hostLast: { flags: '-a --hostlast', help: 'put the host in the last column' },
  noHost: { flags: '-R --nohostname', help: 'leave out the host' },
  fullTimes: { flags: '-F --fulltimes', help: 'whole dates and times' },
  fullNames: { flags: '-w --fullnames', help: 'do not cut names short' },
  since: { flags: '-s --since', value: 'TIME', help: 'from this time' },
  until: { flags: '-t --until', value: 'TIME', help: 'up to this time' },
  addresses: { flags: '-i --ip', help: 'addresses instead of names, as is always done here' },
  system: { flags: '-x --system', help: 'add shutdowns, of which there have been none' },
} as const;

type Options = Arguments<typeof OPTIONS>['options'];

interface Visit {
  user: Bytes;
  line: Bytes;
  from: Bytes;
  time: number;
  /** Such as `still running`. Without it, the visit ended in the minute that it began. */
  state?: string;
}

function sshVisits(proc: Proc, pattern: RegExp, line: Bytes): Visit[] {
  return readJournal(proc).flatMap(({ tag, message, time }) => {
    const [, user, from = ''] = (tag === 'sshd' && pattern.exec(message)) || [];
    return user ? { user, line, from, time } : [];
  });
}

function logins(proc: Proc): Visit[] {
  const shells = loginShells(proc).map(({ uid, tty, startedAt }): Visit => {
    return {
      user: proc.accounts.userName(uid),
      line: tty ?? '',
      from: BASTION,
      time: startedAt,
      state: 'still logged in',
    };
  });
  const boot = {
    user: 'reboot',
    line: 'system boot',
    from: KERNEL_RELEASE,
    time: proc.host.bootedAt,
    state: 'still running',
  };
  return [boot, ...sshVisits(proc, ACCEPTED, 'pts/0'), ...shells];
}

function describe({ user, line, from, time, state }: Visit, options: Options): Bytes {
  const column = (text: Bytes, width: number): Bytes => (options.fullNames ? text : text.slice(0, width)).padEnd(width);
  const ending = state ? `  ${state}` : strftime(`- ${options.fullTimes ? '%c' : '%R'}  (00:00)`, time);
  const when = `${strftime(options.fullTimes ? '%c' : '%a %b %e %R', time)} ${ending}`;
  const who = `${column(user, 8)} ${column(line, 12)}`;
  if (options.noHost) return `${who} ${when}`;
  return options.hostLast ? `${who} ${when.padEnd(38)} ${from}` : `${who} ${column(from, 16)} ${when}`;
}

function timeIn({ world }: Proc, text: Bytes | undefined, usual: number): number {
  const time = text === undefined ? usual : parseDate(text, world.now);
  if (time === undefined) throw new CommandError(`invalid time value "${text}"`);
  return time;
}

export const last = defineCommand({
  name: 'last',
  aliases: ['lastb'],
  summary: 'list past logins, or as lastb the failed ones',
  usage: '[OPTION]... [USER | TTY]...',
  options: OPTIONS,
  numeric: 'limit',
  notSimulated: '-d --dns -f --file -p --present --time-format -h -V',
  *run(proc, { calledAs, options, operands }): Run {
    const wantsFailures = baseName(calledAs) === 'lastb';
    if (wantsFailures && !proc.isRoot) throw new CommandError('cannot open /var/log/btmp: Permission denied');
    if (!/^\d+$/.test(options.limit ?? '0')) throw new CommandError(`failed to parse number: '${options.limit}'`);
    const since = timeIn(proc, options.since, 0);
    const until = timeIn(proc, options.until, proc.world.now);
    const isWanted = ({ user, line, time }: Visit): boolean =>
      time >= since && time <= until && (operands.length === 0 || operands.includes(user) || operands.includes(line));
    const visits = (wantsFailures ? sshVisits(proc, FAILED, 'ssh:notty') : logins(proc))
      .filter(isWanted)
      .sort((a, b) => b.time - a.time)
      .slice(0, Number(options.limit) || undefined);
    proc.spend(visits.length * VISIT_WORK);
    proc.print(joinLines(visits.map((visit) => describe(visit, options))));
    proc.print(`\n${wantsFailures ? 'btmp' : 'wtmp'} begins ${strftime('%c', proc.host.bootedAt)}\n`);
    return 0;
  },
});

export const lastlog = defineCommand({
  name: 'lastlog',
  summary: "show each account's latest login",
  usage: '[-u USER]',
  options: { user: { flags: '-u --user', value: 'USER', help: 'only this account' } },
  notSimulated: '-b --before -C --clear -R --root -S --set -t --time -h',
  *run(proc, { options: { user } }): Run {
    if (user !== undefined && !proc.accounts.user(user)) throw new CommandError(`Unknown user or range: ${user}`);
    const names =
      user === undefined ? linesOf(proc.files.read('/etc/passwd')).map((line) => line.split(':')[0] ?? '') : [user];
    const visits = logins(proc).sort((a, b) => a.time - b.time);
    const latest = new Map(visits.map((visit) => [visit.user, visit]));
    proc.spend((visits.length + names.length) * VISIT_WORK);
    const rows = names.map((name) => {
      const visit = latest.get(name);
      const when = visit ? strftime('%a %b %e %T %z %Y', visit.time) : '**Never logged in**';
      return [name, visit?.line ?? '', visit?.from ?? '', when];
    });
    const widths = [16, 8, 42, 0];
    const lines = [['Username', 'Port', 'From', 'Latest'], ...rows].map((row) =>
      row.map((cell, index) => cell.padEnd(widths[index] ?? 0)).join(' '),
    );
    proc.print(joinLines(lines));
    return 0;
  },
});
