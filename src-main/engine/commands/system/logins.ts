import type { Proc } from '../../kernel/proc.ts';
import type { Process } from '../../world/processes.ts';

/** The shell at the root of each open terminal. */
export function loginShells({ host }: Proc): Process[] {
  const shells = new Map<string, Process>();
  for (const process of host.processes.values()) {
    if (process.tty && !shells.has(process.tty)) shells.set(process.tty, process);
  }
  return [...shells.values()];
}
