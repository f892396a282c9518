import { type Bytes, joinLines, wordsOf } from '../../text/bytes.ts';
import { KIB } from '../../text/sizes.ts';
import { badnessOf, USUAL_OPEN_FILES } from '../control-groups.ts';
import type { Process } from '../processes.ts';
import type { Host } from '../world.ts';
import { type Figures, inTicks, PAGE_KIB, SYSTEM_SHARE } from './figures.ts';

type Render = (figures: Figures, host: Host) => Bytes;

const STAT_FIELDS = 52;
const STATE_NAMES = { R: 'running', S: 'sleeping', D: 'disk sleep', T: 'stopped', I: 'idle', Z: 'zombie' } as const;

/** The file that a process runs. */
export function executableOf(host: Host, process: Process): Bytes {
  const parent = host.processes.get(process.parent);
  if (process.role === 'worker' && parent) return executableOf(host, parent);
  const [first = process.name] = wordsOf(process.executable ?? process.title);
  return first.startsWith('/') ? first : `/usr/bin/${process.name}`;
}

function status({ process, state, virtualKib, residentKib, swappedKib }: Figures): Bytes {
  const size = (name: string, kib: number): string => `${name}:\t${String(kib).padStart(8)} kB`;
  const ids = (id: number): string => `\t${id}`.repeat(4);
  const sizes = [
    size('VmPeak', virtualKib),
    size('VmSize', virtualKib),
    size('VmHWM', residentKib + swappedKib),
    size('VmRSS', residentKib),
    size('VmData', residentKib + swappedKib),
    size('VmSwap', swappedKib),
  ];
  return joinLines([
    `Name:\t${process.name}`,
    `Umask:\t${process.umask.toString(8).padStart(4, '0')}`,
    `State:\t${state} (${STATE_NAMES[state]})`,
    `Tgid:\t${process.pid}`,
    `Pid:\t${process.pid}`,
    `PPid:\t${process.parent}`,
    'TracerPid:\t0',
    `Uid:${ids(process.uid)}`,
    `Gid:${ids(process.gid)}`,
    `Groups:\t${process.groups.join(' ')} `,
    ...(process.role === 'kernel' ? [] : sizes),
    'Threads:\t1',
  ]);
}

function stat({ process, state, group, session, virtualKib, residentKib }: Figures, host: Host): Bytes {
  const { pid, name, parent, cpuMs, startedAt, tty, niceness } = process;
  const systemTicks = inTicks(cpuMs * SYSTEM_SHARE);
  const fields = [
    ...[pid, `(${name})`, state, parent, group, session, 0, tty ? group : -1, 0, 0, 0, 0, 0],
    ...[
      inTicks(cpuMs) - systemTicks,
      systemTicks,
      0,
      0,
      20 + niceness,
      niceness,
      1,
      0,
      inTicks(startedAt - host.bootedAt),
    ],
    ...[virtualKib * KIB, residentKib / PAGE_KIB],
  ];
  return `${fields.join(' ')}${' 0'.repeat(STAT_FIELDS - fields.length)}\n`;
}

function limits({
  process: { openFilesLimit, hardOpenFilesLimit: hardLimit = USUAL_OPEN_FILES.hard },
}: Figures): Bytes {
  const rows = [
    ['Limit', 'Soft Limit', 'Hard Limit', 'Units'],
    ['Max cpu time', 'unlimited', 'unlimited', 'seconds'],
    ['Max file size', 'unlimited', 'unlimited', 'bytes'],
    ['Max data size', 'unlimited', 'unlimited', 'bytes'],
    ['Max stack size', '8388608', 'unlimited', 'bytes'],
    ['Max core file size', '0', 'unlimited', 'bytes'],
    ['Max resident set', 'unlimited', 'unlimited', 'bytes'],
    ['Max processes', '31838', '31838', 'processes'],
    ['Max open files', String(openFilesLimit), String(hardLimit), 'files'],
    ['Max locked memory', '8388608', '8388608', 'bytes'],
    ['Max address space', 'unlimited', 'unlimited', 'bytes'],
    ['Max file locks', 'unlimited', 'unlimited', 'locks'],
  ];
  const widths = [26, 21, 21, 10];
  return joinLines(rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('')));
}

function cmdline({ process: { role, title, zombie } }: Figures): Bytes {
  if (role === 'kernel' || zombie) return '';
  // A server that has retitled itself, such as `nginx: worker process`, has one argument.
  return `${/^\S+: /.test(title) ? title : title.replaceAll(' ', '\0')}\0`;
}

function cgroup({ process: { unit, tty, pid, name, role } }: Figures): Bytes {
  if (role === 'kernel') return '0::/\n';
  if (pid === 1) return '0::/init.scope\n';
  return tty && !unit ? '0::/user.slice\n' : `0::/system.slice/${unit ?? name}.service\n`;
}

/** The kernel maps the share of memory and swap that a process holds onto 666 to 1333. */
function oomScore({ process }: Figures, host: Host): Bytes {
  const share = badnessOf(host, process);
  return `${process.role === 'kernel' || process.pid === 1 ? 0 : Math.floor(((1 + share) * 2000) / 3)}\n`;
}

export const PROCESS_FILES: Readonly<Record<string, Render>> = {
  cgroup,
  cmdline,
  comm: ({ process }) => `${process.name}\n`,
  environ: ({ process }) => [...process.env].map(([name, value]) => `${name}=${value}\0`).join(''),
  limits,
  oom_score: oomScore,
  oom_score_adj: ({ process }) => `${process.oomAdjustment ?? 0}\n`,
  stat,
  statm: ({ virtualKib, residentKib, sharedKib }) =>
    `${[virtualKib, residentKib, sharedKib, 0, 0, residentKib, 0].map((kib) => kib / PAGE_KIB).join(' ')}\n`,
  status,
};
