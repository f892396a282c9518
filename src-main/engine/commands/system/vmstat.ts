import { defineCommand } from '../../kernel/command.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { joinLines } from '../../text/bytes.ts';
import { KIB, MIB } from '../../text/sizes.ts';
import { SECOND, strftime } from '../../text/time.ts';
import { countersOf } from '../../world/procfs/counters.ts';
import { PAGE_KIB } from '../../world/procfs/figures.ts';
import { memoryOf } from '../../world/resources.ts';
import { processTable } from './process-table.ts';
import { type Sample, sampleEvery } from './sampling.ts';

const UNITS = new Map(Object.entries({ k: 1000, K: KIB, m: 1_000_000, M: MIB }));
const NAMES = 'r b swpd free buff cache si so bi bo in cs us sy id wa st gu'.split(' ');
const NARROW = {
  banner: 'procs -----------memory---------- ---swap-- -----io---- -system-- ------cpu-----',
  widths: [2, 2, 6, 6, 6, 6, 4, 4, 5, 5, 4, 4, 2, 2, 2, 2, 2],
};
const WIDE = {
  banner:
    '--procs-- -----------------------memory---------------------- ---swap-- -----io---- -system-- ----------cpu----------',
  widths: [4, 4, 12, 12, 12, 12, 4, 4, 5, 5, 4, 4, 3, 3, 3, 3, 3, 3],
};

function figures(proc: Proc, { cpu, perSecond }: Sample, unit: number): number[] {
  const { swapUsed, free, buffers, cached } = memoryOf(proc.host);
  const rows = processTable(proc);
  const swapped = perSecond('swappedKib');
  return [
    ...['R', 'D'].map((state) => rows.filter((row) => row.state === state).length),
    ...[swapUsed, free, buffers, cached, swapped * KIB, swapped * KIB].map((bytes) => Math.floor(bytes / unit)),
    ...[swapped, swapped + perSecond('writtenKib'), perSecond('interrupts'), perSecond('switches')].map(Math.round),
    ...[cpu.user, cpu.system, cpu.idle, cpu.waiting, 0, 0].map((share) => Math.round(100 * share)),
  ];
}

function statistics({ world, host }: Proc, unitName: string, unit: number): string {
  const { total, used, free, buffers, cached, swapTotal, swapUsed } = memoryOf(host);
  const { swappedKib, writtenKib, interrupts, switches } = countersOf(world, host);
  const size = (bytes: number, name: string): [number, string] => [bytes / unit, `${unitName} ${name}`];
  const rows: [number, string][] = [
    size(total, 'total memory'),
    size(used, 'used memory'),
    size(free, 'free memory'),
    size(buffers, 'buffer memory'),
    size(cached, 'swap cache'),
    size(swapTotal, 'total swap'),
    size(swapUsed, 'used swap'),
    size(swapTotal - swapUsed, 'free swap'),
    [swappedKib, 'K paged in'],
    [swappedKib + writtenKib, 'K paged out'],
    [swappedKib / PAGE_KIB, 'pages swapped in'],
    [swappedKib / PAGE_KIB, 'pages swapped out'],
    [interrupts, 'interrupts'],
    [switches, 'CPU context switches'],
    [host.bootedAt / SECOND, 'boot time'],
    [host.nextPid - 1, 'forks'],
  ];
  return joinLines(rows.map(([count, name]) => `${String(Math.floor(count)).padStart(13)} ${name}`));
}

export const vmstat = defineCommand({
  name: 'vmstat',
  summary: 'report memory, swapping, disk traffic and processor time',
  usage: '[OPTION]... [DELAY [COUNT]]',
  notes: 'The first row holds averages since boot.',
  options: {
    unit: { flags: '-S --unit', value: 'UNIT', help: 'k, K, m or M' },
    wide: { flags: '-w --wide', help: 'wider columns' },
    stamp: { flags: '-t --timestamp', help: 'add the time to each row' },
    skipFirst: { flags: '-y --no-first', help: 'leave out the first row' },
    statistics: { flags: '-s --stats', help: 'print totals instead' },
    oneHeader: { flags: '-n --one-header', help: 'print the heading once, as is always done here' },
  },
  notSimulated: '-a --active -f --forks -m --slabs -d --disk -D --disk-sum -p --partition -h -V',
  *run(proc, { options, operands }): Run {
    const unitName = options.unit ?? 'K';
    const unit = UNITS.get(unitName);
    if (!unit) throw new CommandError('-S requires k, K, m or M (default is KiB)');
    proc.consulted('memory');
    if (options.statistics) {
      proc.print(statistics(proc, unitName, unit));
      return 0;
    }
    const { banner, widths } = options.wide ? WIDE : NARROW;
    const line = (cells: (string | number)[], time: string): string =>
      `${widths.map((width, index) => String(cells[index]).padStart(width)).join(' ')}${options.stamp ? time.padStart(20) : ''}\n`;
    let heading = `${banner}${options.stamp ? ' -----timestamp-----' : ''}\n${line(NAMES, 'UTC')}`;
    yield* sampleEvery(proc, operands, options.skipFirst, (sample) => {
      proc.print(heading + line(figures(proc, sample, unit), strftime('%F %T', proc.world.now)));
      heading = '';
    });
    return 0;
  },
});
