import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { SECOND } from '../../text/time.ts';
import { type Counters, countersOf, diskMounts } from '../../world/procfs/counters.ts';
import { type CpuShares, inKib, sharesOf } from '../../world/procfs/figures.ts';
import { repeatEvery } from './repeat.ts';

interface Reading extends Counters {
  writtenByDevice: Map<string, number>;
}

/** What happened between two readings of the host's counters. */
export interface Sample {
  seconds: number;
  cpu: CpuShares;
  perSecond(counter: keyof Counters): number;
  /** KiB a second. */
  writtenTo(device: string): number;
}

function read({ world, host }: Proc): Reading {
  const written = diskMounts(host).map(({ device, writtenBytes }) => [device, inKib(writtenBytes)] as const);
  return { ...countersOf(world, host), writtenByDevice: new Map(written) };
}

function between({ host }: Proc, before: Reading | undefined, after: Reading): Sample {
  const growth = (counter: keyof Counters): number => after[counter] - (before?.[counter] ?? 0);
  const seconds = Math.max(1, growth('elapsedMs')) / SECOND;
  const coreMs = seconds * SECOND * host.cores;
  return {
    seconds,
    cpu: sharesOf(growth('busyMs') / coreMs, growth('waitingMs') / coreMs),
    perSecond: (counter) => growth(counter) / seconds,
    writtenTo: (device) =>
      ((after.writtenByDevice.get(device) ?? 0) - (before?.writtenByDevice.get(device) ?? 0)) / seconds,
  };
}

/** Reports as `DELAY COUNT` ask: first the averages since boot, unless they are skipped, then each interval. */
export function* sampleEvery(
  proc: Proc,
  words: readonly Bytes[],
  skipFirst: boolean,
  report: (sample: Sample) => void,
): Run<void> {
  const bad = words.find((word, index) => index > 1 || !/^0*[1-9]\d{0,8}$/.test(word));
  if (bad !== undefined) throw new UsageError(`failed to parse argument: '${bad}'`);
  const [delay, count = delay === undefined ? 1 : undefined] = words.map(Number);
  let last = read(proc);
  let sample = between(proc, undefined, last);
  yield* repeatEvery(proc, (delay ?? 1) * SECOND, count && count + Number(skipFirst), function* (index): Run<void> {
    // The counters move only on a tick. The first interval waits for one; a later one without any repeats the rates.
    while (index === 1 && read(proc).elapsedMs === last.elapsedMs) yield* proc.sleep(SECOND);
    const next = read(proc);
    if (next.elapsedMs > last.elapsedMs) sample = between(proc, last, next);
    last = next;
    if (index > 0 || !skipFirst) report(sample);
  });
}
