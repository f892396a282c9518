import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Run } from '../../kernel/run.ts';
import { type Bytes, joinLines } from '../../text/bytes.ts';
import { SECOND, strftime } from '../../text/time.ts';
import { BASTION } from '../../world/network/addresses.ts';
import type { Process } from '../../world/processes.ts';
import { loginShells } from './logins.ts';
import { printable } from './process-table.ts';
import { uptimeLine } from './uptime.ts';

export const who = defineCommand({
  name: 'who',
  summary: 'show who is logged in',
  usage: '[OPTION]... [am i]',
  options: {
    all: { flags: '-a --all', help: 'the boot, and each login with its process' },
    users: { flags: '-u --users', help: "add each login's process" },
    boot: { flags: '-b --boot', help: 'when the host booted' },
    heading: { flags: '-H --heading', help: 'print headings' },
    count: { flags: '-q --count', help: 'only the names, and how many' },
    own: { flags: '-m', help: 'only this terminal' },
    short: { flags: '-s --short', help: 'name, line and time, as is usual' },
  },
  notSimulated: `-d --dead --ips -l --login --lookup -p --process -r --runlevel -t --time -T -w --mesg
    --message --writable`,
  *run(proc, { options, operands }): Run {
    if (operands.length === 1) throw new NotSimulated('reading a file of logins');
    const isOwnOnly = options.own || operands.length > 0;
    const shells = loginShells(proc).filter(({ tty }) => !isOwnOnly || tty === proc.process.tty);
    const nameOf = ({ uid }: Process): Bytes => proc.accounts.userName(uid);
    const line = (name: Bytes, tty: Bytes, rest: Bytes): Bytes => `${name.padEnd(8)} ${tty.padEnd(12)} ${rest}\n`;
    if (options.count) {
      proc.print(`${shells.map(nameOf).join(' ')}\n# users=${shells.length}\n`);
      return 0;
    }
    if (options.heading) proc.print(line('NAME', 'LINE', 'TIME             COMMENT'));
    if (options.boot || options.all) proc.print(line('', 'system boot', strftime('%F %R', proc.host.bootedAt)));
    const isLong = options.all || options.users;
    for (const shell of options.boot && !isLong ? [] : shells) {
      const process = isLong ? `   .   ${String(shell.pid).padStart(11)}` : '';
      proc.print(line(nameOf(shell), shell.tty ?? '', `${strftime('%F %R', shell.startedAt)}${process} (${BASTION})`));
    }
    return 0;
  },
});

function describeSession(proc: Proc, shell: Process): Bytes {
  const members = [...proc.host.processes.values()].filter(({ tty }) => tty === shell.tty);
  const latest = members.at(-1) ?? shell;
  const seconds = (ms: number): string => `${(ms / SECOND).toFixed(2)}s`.padStart(6);
  const idleMs = proc.world.now - latest.startedAt;
  const cells = [
    proc.accounts.userName(shell.uid).padEnd(8),
    (shell.tty ?? '').padEnd(8),
    BASTION.padEnd(16),
    strftime('%R  ', shell.startedAt),
    idleMs < 60 * SECOND ? seconds(idleMs) : strftime(' %_M:%S', idleMs),
    seconds(members.reduce((sum, { cpuMs }) => sum + cpuMs, 0)),
    seconds(latest.cpuMs),
    printable(latest.title),
  ];
  return cells.join(' ');
}

export const w = defineCommand({
  name: 'w',
  summary: 'show who is logged in and what they run',
  usage: '[-h] [USER]',
  options: {
    noHeader: { flags: '-h --no-header', help: 'leave out the headings' },
    addresses: { flags: '-i --ip-addr', help: 'addresses instead of names, as is always done here' },
  },
  notSimulated: '-u --no-current -s --short -f --from -o --old-style -V',
  *run(proc, { options, operands: [name] }): Run {
    const shells = loginShells(proc).filter(({ uid }) => name === undefined || proc.accounts.userName(uid) === name);
    if (!options.noHeader)
      proc.print(` ${uptimeLine(proc)}\nUSER     TTY      FROM             LOGIN@   IDLE   JCPU   PCPU WHAT\n`);
    proc.print(joinLines(shells.map((shell) => describeSession(proc, shell))));
    return 0;
  },
});
