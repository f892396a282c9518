import type { Proc } from '../../../kernel/proc.ts';
import { type Bytes, wordsOf } from '../../../text/bytes.ts';
import { DAY, HOUR, MINUTE, SECOND, strftime, twoDigits } from '../../../text/time.ts';
import { type Figures, PAGE_KIB } from '../../../world/procfs/figures.ts';
import { PROCESS_FILES } from '../../../world/procfs/process-files.ts';
import { printable } from '../process-table.ts';

const PID_WIDTH = 7;

export interface Column {
  heading: string;
  width: number;
  /** `name` is on the left and ends in a plus if too long; `text` is on the left and is cut unless it comes last. */
  kind: 'left' | 'right' | 'name' | 'text' | 'command';
  /** What it sorts by, and what it shows unless it has `show`. */
  value(row: Figures, proc: Proc): Bytes | number;
  show?(value: number, proc: Proc): string;
}

type Value = Column['value'];

const right = (heading: string, width: number, value: Value, show?: Column['show']): Column => {
  return { heading, width, kind: 'right', value, show };
};
const left = (heading: string, width: number, value: Value, kind: Column['kind'] = 'left'): Column => {
  return { heading, width, kind, value };
};

const tenths = (percent: number): string =>
  percent >= 100 ? String(Math.floor(percent)) : (Math.floor(percent * 10) / 10).toFixed(1);
const days = (ms: number): string => (ms >= DAY ? `${Math.floor(ms / DAY)}-` : '');
const minutesAndSeconds = (ms: number): string => `${twoDigits((ms / MINUTE) % 60)}:${twoDigits((ms / SECOND) % 60)}`;
const clock = (ms: number): string => `${days(ms)}${twoDigits((ms / HOUR) % 24)}:${minutesAndSeconds(ms)}`;
const elapsed = (ms: number): string => (ms >= HOUR ? clock(ms) : minutesAndSeconds(ms));
const inSeconds = (ms: number): string => String(Math.floor(ms / SECOND));
const bsdTime = (ms: number): string => `${Math.floor(ms / MINUTE)}:${twoDigits((ms / SECOND) % 60)}`;

const dated =
  (today: string, earlier: string) =>
  (time: number, { world }: Proc): string =>
    strftime(Math.floor(time / DAY) === Math.floor(world.now / DAY) ? today : earlier, time);

const age = ({ process }: Figures, { world }: Proc): number => world.now - process.startedAt;
/** As in the real ps, this is an average over the whole life of the process. */
const cpuPercent = (row: Figures, proc: Proc): number => (100 * row.process.cpuMs) / Math.max(SECOND, age(row, proc));
const started: Value = ({ process }) => process.startedAt;
const cpuTime: Value = ({ process }) => process.cpuMs;
const pid: Value = ({ process }) => process.pid;
const userName: Value = ({ process }, proc) => proc.accounts.userName(process.uid);
const groupName: Value = ({ process }, proc) => proc.accounts.groupName(process.gid);
const title: Value = ({ process }) => printable(process.title);
const shortName: Value = ({ process }) => printable(process.name);
const terminal: Value = ({ process }) => process.tty ?? '?';
const resident: Value = (row) => row.residentKib;
const virtual: Value = (row) => row.virtualKib;

const fromProc = (file: string, row: Figures, { host }: Proc): Bytes =>
  PROCESS_FILES[file]?.(row, host).trimEnd() ?? '';

function stat({ process, state, session }: Figures, proc: Proc): string {
  const running = proc.machine.procs.find((other) => other.process === process);
  const hasChildInFront = proc.machine.procs.some((other) => other.parent === running && !other.background);
  const isLeader = session === process.pid;
  const isInFront = process.tty !== null && running?.background === false && !(isLeader && hasChildInFront);
  const priority = ['<', '', 'N'][Math.sign(process.niceness) + 1];
  return `${state}${priority}${isLeader ? 's' : ''}${isInFront ? '+' : ''}`;
}

/** Each column under all its names. */
const NAMED_COLUMNS: Readonly<Record<string, Column>> = {
  'pid tgid': right('PID', PID_WIDTH, pid),
  lwp: right('LWP', PID_WIDTH, pid),
  spid: right('SPID', PID_WIDTH, pid),
  tid: right('TID', PID_WIDTH, pid),
  ppid: right('PPID', PID_WIDTH, ({ process }) => process.parent),
  'pgid pgrp': right('PGID', PID_WIDTH, (row) => row.group),
  'sid sess session': right('SID', PID_WIDTH, (row) => row.session),
  tpgid: right('TPGID', PID_WIDTH, ({ process, group }) => (process.tty ? group : -1)),
  'user uname': left('USER', 8, userName, 'name'),
  euser: left('EUSER', 8, userName, 'name'),
  ruser: left('RUSER', 8, userName, 'name'),
  'group egroup rgroup': left('GROUP', 8, groupName, 'name'),
  'uid euid ruid': right('UID', 5, ({ process }) => process.uid),
  'gid egid rgid': right('GID', 5, ({ process }) => process.gid),
  '%cpu pcpu': right('%CPU', 4, cpuPercent, tenths),
  c: right('C', 2, (row, proc) => Math.min(99, Math.floor(cpuPercent(row, proc)))),
  '%mem pmem': right('%MEM', 4, (row) => 100 * row.memoryShare, tenths),
  'vsz vsize': right('VSZ', 6, virtual),
  'rss rssize': right('RSS', 5, resident),
  rsz: right('RSZ', 5, resident),
  size: right('SIZE', 5, (row) => row.residentKib + row.swappedKib),
  sz: right('SZ', 5, (row) => row.virtualKib / PAGE_KIB),
  'tty tt': left('TT', 8, terminal),
  tname: left('TTY', 8, terminal),
  stat: left('STAT', 4, stat),
  's state': left('S', 1, (row) => row.state),
  start_time: right('START', 5, started, dated('%R', '%b%d')),
  stime: right('STIME', 5, started, dated('%R', '%b%d')),
  bsdstart: right('START', 6, started, dated('%R', '%b %e')),
  start: right('STARTED', 8, started, dated('%T', '%b %d')),
  lstart: right('STARTED', 24, started, dated('%c', '%c')),
  etime: right('ELAPSED', 11, age, elapsed),
  etimes: right('ELAPSED', 7, age, inSeconds),
  'time cputime': right('TIME', 8, cpuTime, clock),
  'times cputimes': right('TIME', 8, cpuTime, inSeconds),
  bsdtime: right('TIME', 6, cpuTime, bsdTime),
  'args command': left('COMMAND', 27, title, 'command'),
  cmd: left('CMD', 27, title, 'command'),
  'comm ucomm': left('COMMAND', 15, shortName, 'command'),
  ucmd: left('CMD', 15, shortName, 'command'),
  'ni nice': right('NI', 3, ({ process }) => process.niceness),
  pri: right('PRI', 3, ({ process }) => 19 - process.niceness),
  priority: right('PRI', 3, ({ process }) => 20 + process.niceness),
  opri: right('PRI', 3, ({ process }) => 80 + process.niceness),
  nlwp: right('NLWP', 4, () => 1),
  thcount: right('THCNT', 5, () => 1),
  psr: right('PSR', 3, ({ process }, { host }) => process.pid % host.cores),
  'f flag flags': left('F', 1, ({ process }) => (process.role === 'kernel' || process.role === 'worker' ? 1 : 4)),
  addr: left('ADDR', 1, () => '-'),
  wchan: left('WCHAN', 6, () => '-'),
  oom: right('OOM', 4, (row, proc) => Number(fromProc('oom_score', row, proc))),
  oomadj: right('OOMADJ', 6, (row, proc) => Number(fromProc('oom_score_adj', row, proc))),
  cgroup: left('CGROUP', 27, (row, proc) => fromProc('cgroup', row, proc).replace(/^0::\/$/, '-'), 'text'),
  unit: left('UNIT', 31, ({ process }) => (process.unit ? `${process.unit}.service` : '-'), 'text'),
};

export const COLUMNS: ReadonlyMap<string, Column> = new Map(
  Object.entries(NAMED_COLUMNS).flatMap(([names, column]) => wordsOf(names).map((name) => [name, column] as const)),
);

export const OTHER_COLUMNS = wordsOf(`blocked caught cgname class cls cp cuc cuu drs eip esp exe fgid fgroup
  fname fuid fuser ignored ipcns label lsession luid lxc machine maj_flt majflt min_flt minflt mntns netns numa nwchan
  ouid pending pidns policy pss rbytes rchars rops rtprio sched seat sgi_p sgid sgroup sig sigcatch sigignore
  sigmask slice stackp suid supgid supgrp suser svgid svuid trs userns uss utsns uunit wbytes wcbytes wchars wops`);
