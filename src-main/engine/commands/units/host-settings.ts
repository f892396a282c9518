import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import type { Run } from '../../kernel/run.ts';
import { type Bytes, joinLines } from '../../text/bytes.ts';
import { Dice } from '../../world/chance.ts';
import { KERNEL_RELEASE } from '../../world/procfs/platform.ts';

export const STATUS_OPTIONS = { noPager: { flags: '--no-pager', help: 'what is always done here' } } as const;

export function describe(facts: Readonly<Record<string, Bytes>>, [verb = 'status']: readonly Bytes[]): Bytes {
  if (verb !== 'status') throw new NotSimulated(`the command ${verb}`);
  const width = Math.max(...Object.keys(facts).map((name) => name.length));
  return joinLines(Object.entries(facts).map(([name, fact]) => `${name.padStart(width)}: ${fact}`));
}

export const hostnamectl = defineCommand({
  name: 'hostnamectl',
  summary: 'describe the host',
  usage: '[status | hostname]',
  options: STATUS_OPTIONS,
  notSimulated: '-h --no-ask-password -H --host -M --machine --transient --static --pretty --json',
  *run(proc, { operands }): Run {
    const { world, host } = proc;
    const facts = {
      'Static hostname': host.name,
      'Icon name': 'computer-vm',
      Chassis: 'vm',
      'Machine ID': new Dice(0, host.name).hex(32),
      'Boot ID': new Dice(world.seed, `boot ${host.name}`).hex(32),
      Virtualization: 'kvm',
      'Operating System': 'Debian GNU/Linux 12 (bookworm)',
      Kernel: `Linux ${KERNEL_RELEASE}`,
      Architecture: 'x86-64',
    };
    proc.print(operands.join(' ') === 'hostname' ? `${host.name}\n` : describe(facts, operands));
    return 0;
  },
});

export const reboot = defineCommand({
  name: 'reboot',
  aliases: ['shutdown', 'poweroff', 'halt'],
  summary: 'restart or stop the host, which is not simulated',
  usage: '',
  notes: 'To restart one service, use systemctl restart.',
  admin: true,
  parsing: 'raw',
  options: {},
  run(): Run {
    throw new NotSimulated('restarting or stopping a host');
  },
});
