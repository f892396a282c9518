import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { asNiceness } from '../../world/processes.ts';

const NUMBER = /^[-+]?\d+$/;

/** Gives the reason if it cannot. */
function reprioritise(proc: Proc, pid: Bytes, niceness: number): Bytes | undefined {
  if (!/^\d+$/.test(pid)) return `bad process ID value: ${pid}`;
  const target = proc.host.processes.get(Number(pid));
  if (!target) return `failed to get priority for ${pid} (process ID): No such process`;
  const refusal = `failed to set priority for ${pid} (process ID)`;
  if (!proc.isRoot && target.uid !== proc.process.uid) return `${refusal}: Operation not permitted`;
  if (!proc.isRoot && niceness < target.niceness) return `${refusal}: Permission denied`;
  proc.print(`${pid} (process ID) old priority ${target.niceness}, new priority ${niceness}\n`);
  target.niceness = niceness;
  proc.changed('process', 'reniced', target.name);
  return undefined;
}

export const renice = defineCommand({
  name: 'renice',
  summary: 'change the priority of running processes',
  usage: '[-n] PRIORITY [-p] PID...',
  notes: 'Priorities have no effect on how the simulated processors are shared.',
  options: {
    priority: { flags: '-n --priority', value: 'N', help: 'the new niceness, from -20 to 19' },
    pids: { flags: '-p --pid', value: 'PID', repeats: true, help: 'a process to change, like an operand' },
  },
  notSimulated: '-g --pgrp -u --user -h -V',
  prepare: (words) => (NUMBER.test(words[0] ?? '') ? ['-n', ...words] : [...words]),
  *run(proc, { options: { priority, pids }, operands }): Run {
    const targets = [...pids, ...operands];
    if (priority === undefined || targets.length === 0) throw new UsageError('not enough arguments');
    if (!NUMBER.test(priority)) throw new UsageError(`invalid priority '${priority}'`);
    const failures = targets.flatMap((pid) => reprioritise(proc, pid, asNiceness(Number(priority))) ?? []);
    for (const failure of failures) proc.warn(failure);
    return failures.length > 0 ? 1 : 0;
  },
});
