import { type Bytes, joinLines } from '../../text/bytes.ts';
import { parseSize } from '../../text/sizes.ts';
import { cpuQuotaOf, tasksLimitOf } from '../control-groups.ts';
import type { ProcNode } from '../files/proc-node.ts';
import type { Process } from '../processes.ts';
import { memoryOf, residentBytes } from '../resources.ts';
import { settingOf, type Unit } from '../units.ts';
import type { Host, World } from '../world.ts';

const PERIOD_MS = 100;

const orMax = (limit: number): string => (limit === Infinity ? 'max' : String(Math.round(limit)));

function filesOf(world: World, host: Host, unit: Unit, members: readonly Process[]): Record<string, () => Bytes[]> {
  const total = (of: (process: Process) => number): number => members.reduce((sum, each) => sum + of(each), 0);
  const quota = cpuQuotaOf(unit);
  const ageMs = world.now - Math.min(...members.map(({ startedAt }) => startedAt));
  return {
    'cgroup.procs': () => members.filter(({ zombie }) => !zombie).map(({ pid }) => String(pid)),
    'cpu.max': () => [`${orMax(quota * PERIOD_MS * 1000)} ${PERIOD_MS * 1000}`],
    'cpu.stat': () => [
      `usage_usec ${Math.round(total(({ cpuMs }) => cpuMs) * 1000)}`,
      `nr_periods ${quota < Infinity || members.some(({ throttled }) => throttled) ? Math.ceil(ageMs / PERIOD_MS) : 0}`,
      `nr_throttled ${Math.floor(
        Math.min(
          ageMs,
          total(({ throttled }) => throttled?.duringMs ?? 0),
        ) / PERIOD_MS,
      )}`,
      `throttled_usec ${Math.round(total(({ throttled }) => throttled?.heldMs ?? 0) * 1000)}`,
    ],
    'memory.current': () => {
      const memory = memoryOf(host);
      return [String(Math.round(total((process) => residentBytes(memory, process))))];
    },
    'memory.max': () => [orMax(parseSize(settingOf(unit, 'MemoryMax') ?? '') ?? Infinity)],
    'pids.current': () => [String(members.length)],
    'pids.max': () => [orMax(tasksLimitOf(host, unit))],
  };
}

const directory = (entries: () => [Bytes, ProcNode][]): ProcNode => ({
  kind: 'directory',
  children: () => new Map(entries()),
});

/** /sys/fs/cgroup. A unit has a group for as long as it has a process. */
export function cgroupRoot(world: World, host: Host): ProcNode {
  const groupOf = (unit: Unit, members: readonly Process[]): ProcNode =>
    directory(() =>
      Object.entries(filesOf(world, host, unit, members)).map(([name, lines]) => [
        name,
        { kind: 'file', read: () => joinLines(lines()) },
      ]),
    );
  const slice = directory(() =>
    [...Map.groupBy(host.processes.values(), ({ unit }) => host.units.get(unit ?? ''))].flatMap(
      ([unit, members]): [Bytes, ProcNode][] => (unit ? [[`${unit.name}.service`, groupOf(unit, members)]] : []),
    ),
  );
  return directory(() => [['system.slice', slice]]);
}
