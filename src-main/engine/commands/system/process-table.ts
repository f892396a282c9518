import type { Proc } from '../../kernel/proc.ts';
import type { Bytes } from '../../text/bytes.ts';
import { memoized } from '../../text/memoized.ts';
import { allFigures, type Figures } from '../../world/procfs/figures.ts';

const PROCESS_WORK = 30;

/** Every process of the host, in order of id, paid for. */
export function processTable(proc: Proc): Figures[] {
  proc.spend(proc.host.processes.size * PROCESS_WORK);
  return allFigures(proc.host, proc.process.pid);
}

/** The id of a user who is given by name or number. */
export const uidOf = (proc: Proc, word: Bytes): number | undefined =>
  /^\d+$/.test(word) ? Number(word) : proc.accounts.user(word)?.uid;

export const gidOf = (proc: Proc, word: Bytes): number | undefined =>
  /^\d+$/.test(word) ? Number(word) : proc.accounts.group(word)?.gid;

/** A name that does not fit its column ends in a plus. */
export const fitted = (name: Bytes, width: number): Bytes =>
  name.length > width ? `${name.slice(0, width - 1)}+` : name;

/** A command line cannot be allowed to move the cursor or begin a new row. */
export const printable = memoized((title): Bytes => title.replaceAll('\n', ' ').replace(/[^ -~\x80-\xff]/g, '?'));
