import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Run } from '../../kernel/run.ts';
import { DAY, HOUR, MINUTE, strftime, twoDigits } from '../../text/time.ts';
import { loginShells } from './logins.ts';

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

function timeUp({ world, host }: Proc): { days: number; hours: number; minutes: number } {
  const ms = world.now - host.bootedAt;
  return { days: Math.floor(ms / DAY), hours: Math.floor(ms / HOUR) % 24, minutes: Math.floor(ms / MINUTE) % 60 };
}

/** The line that `uptime`, `w` and `top` begin with. */
export function uptimeLine(proc: Proc): string {
  const { days, hours, minutes } = timeUp(proc);
  const rest = hours > 0 ? `${String(hours).padStart(2)}:${twoDigits(minutes)}` : `${minutes} min`;
  const up = days > 0 ? `${counted(days, 'day')}, ${rest}` : rest;
  const load = proc.host.load.map((average) => average.toFixed(2)).join(', ');
  return `${strftime('%T', proc.world.now)} up ${up},  ${counted(loginShells(proc).length, 'user')},  load average: ${load}`;
}

function inWords(proc: Proc): string {
  const { days, hours, minutes } = timeUp(proc);
  const parts = [
    counted(Math.floor(days / 7), 'week'),
    counted(days % 7, 'day'),
    counted(hours, 'hour'),
    counted(minutes, 'minute'),
  ];
  return `up ${parts.filter((part) => !part.startsWith('0')).join(', ') || '0 minutes'}`;
}

export const uptime = defineCommand({
  name: 'uptime',
  summary: 'show how long the host has been up, and its load',
  usage: '[-p | -s]',
  options: {
    pretty: { flags: '-p --pretty', help: 'only the time up, in words' },
    since: { flags: '-s --since', help: 'only when it booted' },
  },
  notSimulated: '-h -V',
  *run(proc, { options, operands }): Run {
    if (operands.length > 0) throw new UsageError(`extra operand '${operands[0]}'`);
    if (options.since) proc.print(`${strftime('%F %T', proc.host.bootedAt)}\n`);
    else proc.print(options.pretty ? `${inWords(proc)}\n` : ` ${uptimeLine(proc)}\n`);
    return 0;
  },
});
