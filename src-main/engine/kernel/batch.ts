import type { Bytes } from '../text/bytes.ts';
import { HOUR } from '../text/time.ts';
import { sendSignal } from '../world/processes.ts';
import type { Host } from '../world/world.ts';
import { Job } from './job.ts';
import { login } from './login.ts';
import type { Machine } from './machine.ts';
import { ContentStream, type Stream } from './streams.ts';
import { Terminal } from './terminal.ts';

const BATCH_MS = 2 * HOUR;
const TIMED_OUT = 124;

export interface Batch {
  host: Host;
  script: Bytes;
  output(text: Bytes, fd: 1 | 2): void;
  stdin?: Stream;
  /** When it is stopped, and the words for that. */
  limit?: { deadline: number; why: string };
}

/** Runs `bash -c` as root to its end, with the world going on around it, and gives its exit status. */
export function runBatch(
  machine: Machine,
  { host, script, output, stdin = new ContentStream(), limit }: Batch,
): number {
  const { world } = machine;
  const job = new Job(world.now);
  const nothing = (): void => {};
  const terminal = new Terminal('pts/0', false, {
    output,
    prompted: nothing,
    lineTaken: () => job,
    stepEnding: () => 0,
    stepEnded: nothing,
  });
  const shell = login(machine, { host, user: 'root', terminal, job, argv: ['bash', '-c', script], stdin });
  const { deadline, why } = limit ?? {
    deadline: world.now + BATCH_MS,
    why: `${BATCH_MS / HOUR} simulated hours (the script time limit)`,
  };
  while (!shell.exit && (machine.hasWork || world.now < deadline))
    machine.advance(machine.hasWork ? world.now : machine.nextMoment(deadline));
  machine.runUntil(world.now);
  if (shell.exit) return shell.status;
  output(`brownout: stopped after ${why}\n`, 2);
  for (const proc of machine.procs) if (proc.terminal === terminal) sendSignal(proc.host, proc.process.pid, 'KILL');
  machine.runUntil(world.now);
  return TIMED_OUT;
}
