import type { Proc } from '../../../kernel/proc.ts';
import { type Bytes, compareBytes } from '../../../text/bytes.ts';
import { KIB, MIB } from '../../../text/sizes.ts';
import { MINUTE, SECOND, twoDigits } from '../../../text/time.ts';
import { type CpuShares, cpuNow, type Figures } from '../../../world/procfs/figures.ts';
import { memoryOf } from '../../../world/resources.ts';
import { fitted, printable, processTable } from '../process-table.ts';
import { uptimeLine } from '../uptime.ts';

/** What the options and keys have chosen. */
export interface View {
  sortBy: string;
  ascending: boolean;
  commandLines: boolean;
  eachCore: boolean;
  hideIdle: boolean;
  isShown(row: Figures): boolean;
}

interface Field {
  /** Below zero for a field that is aligned on the left. */
  width: number;
  value(row: Figures, proc: Proc, view: View): Bytes | number;
  show?(value: number, width: number): string;
}

const oneDecimal = (value: number): string => value.toFixed(1);

/** KiB, or the first larger unit that fits. */
function scaled(kib: number, width: number): string {
  const forms = [String(kib), `${oneDecimal(kib / KIB)}m`, `${oneDecimal(kib / MIB)}g`];
  return forms.find((form) => form.length <= width) ?? `${Math.round(kib / MIB)}g`;
}

function cpuTime(ms: number, width: number): string {
  const coarse = `${Math.floor(ms / MINUTE)}:${twoDigits((ms / SECOND) % 60)}`;
  const fine = `${coarse}.${twoDigits((ms / 10) % 100)}`;
  return fine.length <= width ? fine : coarse;
}

export const FIELDS: ReadonlyMap<string, Field> = new Map<string, Field>([
  ['PID', { width: 7, value: ({ process }) => process.pid }],
  ['USER', { width: -8, value: ({ process }, proc) => fitted(proc.accounts.userName(process.uid), 8) }],
  ['PR', { width: 3, value: ({ process }) => 20 + process.niceness }],
  ['NI', { width: 3, value: ({ process }) => process.niceness }],
  ['VIRT', { width: 7, value: (row) => row.virtualKib, show: scaled }],
  ['RES', { width: 6, value: (row) => row.residentKib, show: scaled }],
  ['SHR', { width: 6, value: (row) => row.sharedKib, show: scaled }],
  ['S', { width: 1, value: (row) => row.state }],
  ['%CPU', { width: 5, value: ({ process }) => (process.stopped ? 0 : 100 * process.cpu), show: oneDecimal }],
  ['%MEM', { width: 5, value: (row) => 100 * row.memoryShare, show: oneDecimal }],
  ['TIME+', { width: 9, value: ({ process }) => process.cpuMs, show: cpuTime }],
  [
    'COMMAND',
    { width: 0, value: ({ process }, _, view) => printable(view.commandLines ? process.title : process.name) },
  ],
]);

const padded = (text: Bytes, width: number): Bytes => (width < 0 ? text.padEnd(-width) : text.padStart(width));

function cpuLine(label: string, { user, system, idle, waiting }: CpuShares): string {
  const shares = { us: user, sy: system, ni: 0, id: idle, wa: waiting, hi: 0, si: 0, st: 0 };
  const cells = Object.entries(shares).map(([name, share]) => `${oneDecimal(100 * share).padStart(5)} ${name}`);
  return `${label.padEnd(7)}:${cells.join(',')} `;
}

function summary(proc: Proc, rows: readonly Figures[], view: View): Bytes[] {
  const { host } = proc;
  const { total, free, used, buffers, cached, available, swapTotal, swapUsed } = memoryOf(host);
  const mib = (bytes: number): string => oneDecimal(bytes / MIB).padStart(9);
  const count = (states: string): string =>
    String(rows.filter(({ state }) => states.includes(state)).length).padStart(4);
  const labels = view.eachCore ? Array.from({ length: host.cores }, (_, core) => `%Cpu${core}`) : ['%Cpu(s)'];
  return [
    `top - ${uptimeLine(proc)}`,
    `Tasks:${count('RSDITZ')} total,${count('R')} running,${count('SDI')} sleeping,${count('T')} stopped,${count('Z')} zombie`,
    ...labels.map((label) => cpuLine(label, cpuNow(host))),
    `MiB Mem :${mib(total)} total,${mib(free)} free,${mib(used)} used,${mib(buffers + cached)} buff/cache     `,
    `MiB Swap:${mib(swapTotal)} total,${mib(swapTotal - swapUsed)} free,${mib(swapUsed)} used.${mib(available)} avail Mem `,
  ];
}

function sorted(proc: Proc, rows: readonly Figures[], view: View): Figures[] {
  const keyOf = (row: Figures): Bytes | number => FIELDS.get(view.sortBy)?.value(row, proc, view) ?? 0;
  return rows.toSorted((a, b) => {
    const [first, second] = [keyOf(a), keyOf(b)];
    const order = typeof first === 'number' ? first - Number(second) : compareBytes(first, String(second));
    return view.ascending ? order : -order;
  });
}

export function frameOf(proc: Proc, view: View): { summary: Bytes[]; heading: Bytes; tasks: Bytes[] } {
  const rows = processTable(proc);
  const isShown = (row: Figures): boolean => view.isShown(row) && (!view.hideIdle || row.process.cpu > 0);
  const describe = (row: Figures): Bytes => {
    const cells = [...FIELDS.values()].map(({ width, value, show }) => {
      const raw = value(row, proc, view);
      return padded(show && typeof raw === 'number' ? show(raw, width) : String(raw), width);
    });
    return cells.join(' ');
  };
  proc.consulted('processes');
  proc.consulted('memory');
  proc.spend(rows.length * FIELDS.size * 5);
  return {
    summary: summary(proc, rows, view),
    heading: [...FIELDS].map(([name, { width }]) => padded(name, width)).join(' '),
    tasks: sorted(proc, rows.filter(isShown), view).map(describe),
  };
}
