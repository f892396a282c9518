import { linesOf } from '../text/bytes.ts';
import { sliceContent, textOf } from '../world/files/content.ts';
import { log } from '../world/journal.ts';
import type { Host, Launch } from '../world/world.ts';
import { ExecError, exec } from './exec.ts';
import { Job } from './job.ts';
import type { Machine } from './machine.ts';
import type { Proc } from './proc.ts';
import type { Run } from './run.ts';
import { ContentStream, SinkStream, type Stream } from './streams.ts';

/** What systemd reports when it could not run a unit's program. */
const EXEC_FAILED = 203;
/** journald drops the rest of a flood too. */
const JOURNAL_LINES_PER_LAUNCH = 2000;
const JOURNAL_BYTES_PER_WRITE = 48 * 1024;

function journalStream({ world }: Machine, host: Host, { pid, journalAs }: Launch): Stream {
  if (!journalAs) return new ContentStream();
  const unit = host.processes.get(pid)?.unit ?? undefined;
  let linesLeft = JOURNAL_LINES_PER_LAUNCH;
  return new SinkStream((segment) => {
    const lines = linesOf(textOf(sliceContent([segment], 0, JOURNAL_BYTES_PER_WRITE))).slice(0, linesLeft);
    linesLeft -= lines.length;
    for (const message of lines) log(world, host, { tag: journalAs, pid, unit, message });
  });
}

function* runLaunch(proc: Proc, { argv }: Launch): Run {
  try {
    return yield* exec(proc, argv);
  } catch (error) {
    if (!(error instanceof ExecError)) throw error;
    proc.printError(`Failed at step EXEC spawning ${argv[0]}: ${error.message}\n`);
    return EXEC_FAILED;
  }
}

/** Starts the programs that cron and systemd have asked for. */
export function startLaunches(machine: Machine, host: Host): void {
  for (const launch of host.launches.splice(0)) {
    const process = host.processes.get(launch.pid);
    if (!process) continue;
    const output = journalStream(machine, host, launch);
    const descriptors = new Map([
      [0, new ContentStream()],
      [1, output],
      [2, output],
    ]);
    const heritage = { host, job: new Job(machine.world.now), terminal: null, background: true, descriptors };
    machine.adopt(process, null, heritage, (proc) => runLaunch(proc, launch));
  }
}
