import { defineCommand } from '../../kernel/command.ts';
import type { Run } from '../../kernel/run.ts';
import { compareBytes } from '../../text/bytes.ts';
import { humanSize } from '../../text/sizes.ts';
import { table } from '../../text/table.ts';
import type { Process } from '../../world/processes.ts';
import { memoryOf, residentBytes } from '../../world/resources.ts';

export const cgtop = defineCommand({
  name: 'systemd-cgtop',
  summary: 'show what each unit uses',
  usage: '[-m|-c|-t|-p]',
  notes: 'It prints one table and exits.',
  options: {
    byMemory: { flags: '-m', help: 'order by memory' },
    byTasks: { flags: '-t', help: 'order by the number of tasks' },
    byPath: { flags: '-p', help: 'order by name' },
    usual: { flags: '-c -b --batch -1', help: 'once, and ordered by CPU, as always' },
    iterations: { flags: '-n --iterations', value: 'N', help: 'one table is printed, as always' },
  },
  notSimulated: '-i -r --raw --cpu -P -k --recursive -d --delay --depth --order -M --machine -h',
  *run(proc, { options }): Run {
    proc.consulted('processes');
    const memory = memoryOf(proc.host);
    const all = [...proc.host.processes.values()].filter(({ role }) => role !== 'kernel');
    const inUnits = all.filter(({ unit }) => unit !== null);
    const groups: [string, Process[]][] = [
      ['/', all],
      ['system.slice', inUnits],
      ...Map.groupBy(inUnits, ({ unit }) => `system.slice/${unit}.service`),
    ];
    const usage = groups.map(([path, members]) => ({
      path,
      tasks: members.length,
      cpu: members.reduce((sum, { cpu, stopped }) => sum + (stopped ? 0 : cpu), 0),
      bytes: members.reduce((sum, process) => sum + residentBytes(memory, process), 0),
    }));
    const key = options.byMemory ? 'bytes' : options.byTasks ? 'tasks' : 'cpu';
    usage.sort((a, b) => (options.byPath ? 0 : b[key] - a[key]) || compareBytes(a.path, b.path));
    const rows = usage.map(({ path, tasks, cpu, bytes }) => [
      path,
      `${tasks}`,
      (cpu * 100).toFixed(1),
      humanSize(bytes),
      '-',
      '-',
    ]);
    proc.print(table([['Control Group', 'Tasks', '%CPU', 'Memory', 'Input/s', 'Output/s'], ...rows], 'lrrrrr', '  '));
    return 0;
  },
});
