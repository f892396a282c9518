import { becomeDaemon } from '../services/daemons.ts';
import type { ServiceKind } from '../services/service.ts';
import { type Bytes, joinLines } from '../text/bytes.ts';
import type { Proc } from './proc.ts';
import type { Run } from './run.ts';

/** Runs a batch job that a shell or cron started. Its progress is the world's data, so it outlives a copy of the world. */
export function* runResident(proc: Proc, kind: ServiceKind, argv: readonly Bytes[]): Run {
  const complaints = becomeDaemon(proc, kind, { name: kind.program, build: '' }, argv);
  proc.printError(joinLines(complaints));
  const { daemon, pid } = proc.process;
  if (!daemon) return 1;
  while (proc.host.processes.has(pid)) yield* proc.sleep(2000);
  return kind.hasFinished?.({ world: proc.world, host: proc.host, process: proc.process, daemon }) ? 0 : 137;
}
