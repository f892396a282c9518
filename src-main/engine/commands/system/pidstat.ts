import { defineCommand } from '../../kernel/command.ts';
import { type Arguments, UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Run } from '../../kernel/run.ts';
import { type Bytes, joinLines } from '../../text/bytes.ts';
import type { Process } from '../../world/processes.ts';
import { SYSTEM_SHARE } from '../../world/procfs/figures.ts';
import { printable, processTable } from './process-table.ts';
import { sampleEvery } from './sampling.ts';
import { banner, percentCell, rowStamp } from './sysstat.ts';

const HEADING = '   UID       PID    %usr %system  %guest   %wait    %CPU   CPU  Command';
/** The kernel counts processor time in ticks, so less than one does not show. */
const TICK_MS = 10;

const OPTIONS = {
  pids: { flags: '-p', value: 'LIST', help: 'these processes, or ALL, even while they are idle' },
  commandLines: { flags: '-l', help: 'show whole command lines' },
  usage: { flags: '-u', help: 'report processor time, which is the default' },
} as const;

type Options = Arguments<typeof OPTIONS>['options'];

/** The processor time of each process when the counters last moved. */
interface Reading {
  at: number;
  cpuMs: ReadonlyMap<Process, number>;
}

const read = (proc: Proc): Reading => ({
  at: proc.world.tickedAt,
  cpuMs: new Map(processTable(proc).map(({ process }) => [process, process.cpuMs])),
});

function rows(proc: Proc, { pids, commandLines }: Options, before: Reading, after: Reading): Bytes[] {
  const named = pids?.split(',');
  return [...after.cpuMs].flatMap(([process, cpuMs]) => {
    const { uid, pid, name, title } = process;
    const usedMs = cpuMs - (before.cpuMs.get(process) ?? 0);
    if (!(named ? pids === 'ALL' || named.includes(String(pid)) : usedMs >= TICK_MS)) return [];
    const share = usedMs / Math.max(1, after.at - before.at);
    const cells = [share * (1 - SYSTEM_SHARE), share * SYSTEM_SHARE, 0, 0, share].map(percentCell).join('');
    const ids = String(uid).padStart(6) + String(pid).padStart(10);
    return `${ids}${cells}${String(pid % proc.host.cores).padStart(6)}  ${printable(commandLines ? title : name)}`;
  });
}

export const pidstat = defineCommand({
  name: 'pidstat',
  summary: 'report the processor time of each process',
  usage: '[-lu] [-p ALL|LIST] [DELAY [COUNT]]',
  notes: 'Without a delay it gives the averages since boot.',
  options: OPTIONS,
  notSimulated: '-C -d -e -G -H -h -I -R -r -s -T -t -U -V -v -w --dec --human',
  *run(proc, { options, operands }): Run {
    if (!/^(ALL|\d+(,\d+)*)$/.test(options.pids ?? 'ALL')) throw new UsageError(`bad process id '${options.pids}'`);
    const report = (from: number | undefined, to: number | undefined, readings: [Reading, Reading]): void => {
      const lines = rows(proc, options, ...readings).map((row) => rowStamp(to) + row);
      proc.print(joinLines(['', rowStamp(from) + HEADING, ...lines]));
    };
    const first: Reading = operands.length > 0 ? read(proc) : { at: proc.host.bootedAt, cpuMs: new Map() };
    let interval: [Reading, Reading] = [first, first];
    let since = proc.world.now;
    proc.print(banner(proc));
    yield* sampleEvery(proc, operands, operands.length > 0, () => {
      const next = read(proc);
      if (next.at > interval[1].at) interval = [interval[1], next];
      report(since, proc.world.now, interval);
      since = proc.world.now;
    });
    if (operands.length > 0) report(undefined, undefined, [first, interval[1]]);
    return 0;
  },
});
