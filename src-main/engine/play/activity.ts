import type { Machine } from '../kernel/machine.ts';
import type { Pace } from '../kernel/run.ts';
import type { Terminal } from '../kernel/terminal.ts';

export type Activity =
  | { kind: 'working' }
  /** A command waits for a known time, which the turn clock may skip. */
  | { kind: 'sleeping'; ms: number }
  /** A command waits with no end of its own, so time must be fed in. */
  | { kind: 'following' }
  | { kind: 'idle' }
  | { kind: 'ended' };

export interface Waiting {
  pace: Pace;
  wakeAt: number;
}

const NEVER = Number.POSITIVE_INFINITY;

/** What a terminal whose command cannot run is waiting for. Undefined means that it waits for the player. */
function waitingOn(machine: Machine, terminal: Terminal): Waiting | undefined {
  if (terminal.prompt.kind !== 'busy' && terminal.prompt.kind !== 'keys') return undefined;
  const own = machine.procs.filter((proc) => proc.terminal === terminal && !proc.process.stopped);
  const soonest = (pace: Pace, background: boolean): Waiting | undefined => {
    const waits = own.flatMap((proc) => (proc.background === background && proc.wait?.pace === pace ? proc.wait : []));
    return waits.length > 0 ? { pace, wakeAt: Math.min(...waits.map((wait) => wait.wakeAt ?? NEVER)) } : undefined;
  };
  // A person watches `timeout 30 tail -f` at real pace; an agent skips to its end. `wait` goes by the jobs that it waits for.
  const [first, second] = terminal.attended ? (['follow', 'sleep'] as const) : (['sleep', 'follow'] as const);
  return (
    soonest('instant', false) ??
    soonest(first, false) ??
    soonest(second, false) ??
    soonest('sleep', true) ?? { pace: 'follow', wakeAt: NEVER }
  );
}

/** Of all that the terminals wait for, the one that decides how the clock moves. */
export function decidingWait(machine: Machine, terminals: readonly Terminal[]): Waiting | undefined {
  const waits = terminals
    .flatMap((terminal) => waitingOn(machine, terminal) ?? [])
    .sort((a, b) => a.wakeAt - b.wakeAt || 0);
  return waits.find(({ pace }) => pace === 'instant') ?? waits.find(({ pace }) => pace === 'sleep') ?? waits[0];
}
