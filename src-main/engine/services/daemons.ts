import { type Bytes, linesOf } from '../text/bytes.ts';
import type { Program } from '../world/files/programs.ts';
import { endProcess } from '../world/processes.ts';
import { defaultAction, type Signal } from '../world/signals.ts';
import { runningService } from './kinds.ts';
import { type Placed, type ServiceKind, StartFailure } from './service.ts';

/** Makes a new process a service's main process. If it cannot start, it exits, and the result is what it printed. */
export function becomeDaemon(placed: Placed, kind: ServiceKind, { build }: Program, argv: readonly Bytes[]): Bytes[] {
  const { host, process } = placed;
  try {
    const config = Object.freeze(kind.load(placed, argv));
    process.role = 'daemon';
    process.daemon = { kind: kind.program, build, argv, config, state: kind.start(placed, config, build) };
    return [];
  } catch (error) {
    if (!(error instanceof StartFailure)) throw error;
    endProcess(host, process, { status: 1 });
    return linesOf(error.message);
  }
}

/** Delivers a signal to a process that the scheduler does not run. */
export function signalResident(placed: Placed, signal: Signal): void {
  const { host, process } = placed;
  if (process.role === 'kernel' || process.pid === 1 || process.zombie) return;
  const parent = process.role === 'worker' ? host.processes.get(process.parent) : undefined;
  const master = parent && runningService({ ...placed, process: parent });
  if (master?.kind.onWorkerSignal?.(master.self, process, signal)) return;
  const service = runningService(placed);
  const action = defaultAction(signal);
  const canBeTaken = signal !== 'KILL' && signal !== 'STOP';
  if (canBeTaken && service?.kind.onSignal?.(service.self, signal)) return;
  if (action === 'stop' || action === 'continue') process.stopped = action === 'stop';
  if (action !== 'end') return;
  const isOrderly = service && (signal === 'TERM' || signal === 'INT' || signal === 'QUIT');
  if (isOrderly) service.kind.shutDown?.(service.self);
  endProcess(host, process, isOrderly ? { status: 0 } : { signal });
}
