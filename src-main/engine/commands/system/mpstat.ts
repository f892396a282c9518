import { defineCommand } from '../../kernel/command.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { type Bytes, joinLines } from '../../text/bytes.ts';
import { type CpuShares, sharesOf } from '../../world/procfs/figures.ts';
import { sampleEvery } from './sampling.ts';
import { banner, percentCell, rowStamp } from './sysstat.ts';

const HEADING = '  CPU    %usr   %nice    %sys %iowait    %irq   %soft  %steal  %guest  %gnice   %idle';

function processorsIn(list: Bytes, cores: number): Bytes[] {
  const known = ['all', ...Array.from({ length: cores }, (_, core) => String(core))];
  const named = list === 'ALL' ? known : list.split(',');
  if (!named.every((name) => known.includes(name))) throw new CommandError('Not that many processors!');
  return known.filter((name) => named.includes(name));
}

function rows(time: number | undefined, names: readonly Bytes[], { user, system, waiting, idle }: CpuShares): Bytes {
  const cells = [user, 0, system, waiting, 0, 0, 0, 0, 0, idle].map(percentCell).join('');
  return joinLines(names.map((name) => rowStamp(time) + name.padStart(5) + cells));
}

export const mpstat = defineCommand({
  name: 'mpstat',
  summary: 'report processor time',
  usage: '[-u] [-P ALL|LIST] [DELAY [COUNT]]',
  notes: 'Without a delay it gives the averages since boot. Work is spread evenly over the processors.',
  options: {
    processors: { flags: '-P', value: 'LIST', help: 'these processors, or ALL' },
    usage: { flags: '-u', help: 'report utilisation, which is the default' },
  },
  notSimulated: '-A -H -I -N -n -o -T -V --dec',
  *run(proc, { options, operands }): Run {
    const names = processorsIn(options.processors ?? 'all', proc.host.cores);
    const heading = (time: number | undefined): Bytes => `\n${rowStamp(time)}${HEADING}\n`;
    const total = { reports: 0, busy: 0, waiting: 0 };
    let since = proc.world.now;
    proc.print(banner(proc));
    yield* sampleEvery(proc, operands, operands.length > 0, ({ cpu }) => {
      if (total.reports++ === 0 || names.length > 1) proc.print(heading(since));
      since = proc.world.now;
      total.busy += cpu.user + cpu.system;
      total.waiting += cpu.waiting;
      proc.print(rows(since, names, cpu));
    });
    if (operands.length === 0) return 0;
    if (names.length > 1) proc.print(heading(undefined));
    proc.print(rows(undefined, names, sharesOf(total.busy / total.reports, total.waiting / total.reports)));
    return 0;
  },
});
