import { defineCommand } from '../../kernel/command.ts';
import type { Run } from '../../kernel/run.ts';
import { type Bytes, wordsOf } from '../../text/bytes.ts';
import { baseName } from '../../world/files/paths.ts';
import type { Process } from '../../world/processes.ts';
import { processTable } from './process-table.ts';

function runs({ name, title }: Process, program: Bytes, countScripts: boolean): boolean {
  const [first = '', second = ''] = wordsOf(title);
  const isScript = baseName(second) === name && baseName(first) !== name;
  if (baseName(first).replace(/^-/, '') === baseName(program)) return true;
  return name === baseName(program).slice(0, 15) && (countScripts || !isScript);
}

export const pidof = defineCommand({
  name: 'pidof',
  summary: 'print the ids of the processes that run a program',
  usage: '[-sxq] [-o PID] [-d TEXT] PROGRAM...',
  options: {
    single: { flags: '-s', help: 'only one id for each program' },
    scripts: { flags: '-x', help: 'find scripts too' },
    quiet: { flags: '-q', help: 'print nothing' },
    omit: { flags: '-o', value: 'PIDS', repeats: true, help: 'leave these out; %PPID is the caller' },
    separator: { flags: '-d', value: 'TEXT', help: 'put this between the ids' },
  },
  notSimulated: '-c -n -z -h',
  *run(proc, { options, operands }): Run {
    const { pid, parent } = proc.process;
    const omitted = [
      pid,
      ...options.omit.flatMap((list) => list.replace('%PPID', String(parent)).split(',')).map(Number),
    ];
    const pids = operands.flatMap((program) =>
      processTable(proc)
        .filter(({ process }) => !omitted.includes(process.pid) && runs(process, program, options.scripts))
        .map(({ process }) => process.pid)
        .reverse()
        .slice(0, options.single ? 1 : undefined),
    );
    proc.consulted('processes');
    if (pids.length > 0 && !options.quiet) proc.print(`${pids.join(options.separator ?? ' ')}\n`);
    return pids.length > 0 ? 0 : 1;
  },
});
