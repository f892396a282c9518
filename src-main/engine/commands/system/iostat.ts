import { defineCommand } from '../../kernel/command.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Run } from '../../kernel/run.ts';
import { joinLines } from '../../text/bytes.ts';
import { KIB } from '../../text/sizes.ts';
import { strftime } from '../../text/time.ts';
import { diskMounts } from '../../world/procfs/counters.ts';
import { SWAP_DEVICE } from '../../world/procfs/platform.ts';
import { type Sample, sampleEvery } from './sampling.ts';
import { banner } from './sysstat.ts';

const REQUEST_KIB = 32;
const SERVICE_MS = 0.3;
const DEVICE_WIDTH = 13;
const DATA_DISK = 'nvme0n1';

/** In KiB a second. Files are read from the cache, so the only reads are from swap and from a data disk. */
interface Traffic {
  name: string;
  read: number;
  written: number;
  /** The share of time, where it is known and not just estimated from the traffic. */
  busy?: number;
}

const diskOf = (device: string): string =>
  device.endsWith(DATA_DISK) ? DATA_DISK : device.replace(/^\/dev\/|\d+$/g, '');

function trafficOf({ host }: Proc, sample: Sample): Traffic[] {
  const devices = diskMounts(host).map(({ device }) => device);
  const mounted = [...new Set(devices.map(diskOf))].sort().map((name) => {
    const swapped = name === diskOf(SWAP_DEVICE) ? sample.perSecond('swappedKib') : 0;
    const partitions = devices.filter((device) => diskOf(device) === name);
    return {
      name,
      read: swapped,
      written: partitions.reduce((sum, device) => sum + sample.writtenTo(device), swapped),
    };
  });
  if (!host.dataDisk) return mounted;
  const [read, written] = [sample.perSecond('dataReadKib'), sample.perSecond('dataWrittenKib')];
  return [{ name: DATA_DISK, read, written, busy: sample.perSecond('dataBusyMs') / 1000 }, ...mounted];
}

function basicColumns({ read, written }: Traffic, seconds: number, unit: string, kib: number): Record<string, string> {
  return {
    tps: ((read + written) / REQUEST_KIB).toFixed(2),
    [`${unit}_read/s`]: (read / kib).toFixed(2),
    [`${unit}_wrtn/s`]: (written / kib).toFixed(2),
    [`${unit}_dscd/s`]: '0.00',
    [`${unit}_read`]: ((read * seconds) / kib).toFixed(0),
    [`${unit}_wrtn`]: ((written * seconds) / kib).toFixed(0),
    [`${unit}_dscd`]: '0',
  };
}

function extendedColumns(
  { read, written, busy: measured }: Traffic,
  unit: string,
  kib: number,
): Record<string, string> {
  const requests = (read + written) / REQUEST_KIB;
  const busy = Math.min(0.99, measured ?? (requests * SERVICE_MS) / 1000);
  const awaitMs = SERVICE_MS / (1 - busy);
  const direction = (letter: string, rate: number): [string, number][] => [
    [`${letter}/s`, rate / REQUEST_KIB],
    [`${letter}${unit}/s`, rate / kib],
    [`${letter}rqm/s`, 0],
    [`%${letter}rqm`, 0],
    [`${letter}_await`, rate > 0 ? awaitMs : 0],
    [`${letter}areq-sz`, rate > 0 ? REQUEST_KIB : 0],
  ];
  const columns: [string, number][] = [
    ...direction('r', read),
    ...direction('w', written),
    ...direction('d', 0),
    ['f/s', 0],
    ['f_await', 0],
    ['aqu-sz', (requests * awaitMs) / 1000],
    ['%util', 100 * busy],
  ];
  return Object.fromEntries(columns.map(([name, value]) => [name, value.toFixed(2)]));
}

function describeCpu({ cpu }: Sample): string {
  const cells = [cpu.user, 0, cpu.system, cpu.waiting, 0, cpu.idle].map((share) =>
    (100 * share).toFixed(2).padStart(8),
  );
  return `avg-cpu:  %user   %nice %system %iowait  %steal   %idle\n       ${cells.join('')}\n\n`;
}

function describeDevices(
  disks: readonly Traffic[],
  columnsOf: (disk: Traffic) => Record<string, string>,
  width: number,
): string {
  const line = (name: string, cells: string[]): string =>
    name.padEnd(DEVICE_WIDTH) + cells.map((cell) => ` ${cell.padStart(width)}`).join('');
  const heading = line('Device', Object.keys(columnsOf({ name: '', read: 0, written: 0 })));
  return joinLines([heading, ...disks.map((disk) => line(disk.name, Object.values(columnsOf(disk)))), '', '']);
}

export const iostat = defineCommand({
  name: 'iostat',
  summary: 'report processor time and disk traffic',
  usage: '[OPTION]... [DEVICE]... [DELAY [COUNT]]',
  notes: 'The first report holds averages since boot.',
  options: {
    cpu: { flags: '-c', help: 'only the processors' },
    disks: { flags: '-d', help: 'only the disks' },
    extended: { flags: '-x', help: 'add waiting times and utilisation' },
    kilobytes: { flags: '-k', help: 'in kB, as is usual' },
    megabytes: { flags: '-m', help: 'in MB' },
    active: { flags: '-z', help: 'leave out idle disks' },
    skipFirst: { flags: '-y', help: 'leave out the first report' },
    stamp: { flags: '-t', help: 'print the time of each report' },
  },
  notSimulated: '-f -g -H -h -j -N -o -p -s -V --compact --dec --human --pretty',
  *run(proc, { options, operands }): Run {
    const { world } = proc;
    const timing = operands.filter((word) => /^\d/.test(word));
    const names = operands.filter((word) => !timing.includes(word) && word !== 'ALL').map(diskOf);
    const [unit, kib] = options.megabytes ? ['MB', KIB] : ['kB', 1];
    const isShown = ({ name, read, written }: Traffic): boolean =>
      (names.length === 0 || names.includes(name)) && (!options.active || read + written > 0);
    proc.print(`${banner(proc)}\n`);
    yield* sampleEvery(proc, timing, options.skipFirst, (sample) => {
      const columnsOf = (disk: Traffic): Record<string, string> =>
        options.extended ? extendedColumns(disk, unit, kib) : basicColumns(disk, sample.seconds, unit, kib);
      if (options.stamp) proc.print(strftime('%D %T\n', world.now));
      if (options.cpu || !options.disks) proc.print(describeCpu(sample));
      if (options.disks || !options.cpu)
        proc.print(describeDevices(trafficOf(proc, sample).filter(isShown), columnsOf, options.extended ? 8 : 11));
    });
    return 0;
  },
});
