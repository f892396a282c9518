import type { Proc } from '../../kernel/proc.ts';
import type { Run } from '../../kernel/run.ts';
import { type Bytes, compareBytes, linesOf } from '../../text/bytes.ts';
import { table } from '../../text/table.ts';
import { CHANGE_LOG } from '../../world/change-log.ts';
import { runOn } from './hosts.ts';

const READ_LINES = 200;

interface Entry {
  time: Bytes;
  change: Bytes;
  hosts: string[];
}

const dayOf = ({ time }: Entry): Bytes => time.slice(0, 10);

/** One change that went from host to host is one entry, with the time at which it began. */
function merged(entries: readonly Entry[]): Entry[] {
  const changes: Entry[] = [];
  for (const entry of entries.toSorted((a, b) => compareBytes(a.time, b.time))) {
    const begun = changes.findLast(({ change }) => change === entry.change);
    const isSame = begun && dayOf(begun) === dayOf(entry) && !entry.hosts.some((host) => begun.hosts.includes(host));
    if (isSame) begun.hosts.push(...entry.hosts);
    else changes.push(entry);
  }
  return changes;
}

/** Prints the latest changes to the whole fleet, oldest first. */
export function* printHistory(proc: Proc, hosts: readonly string[], most: number): Run {
  const entries: Entry[] = [];
  let status = 0;
  for (const host of hosts) {
    const text = yield* runOn(proc, host, `tail -n ${READ_LINES} ${CHANGE_LOG}`);
    if (text === undefined) {
      proc.warn(`the changes to ${host} are left out`);
      status = 1;
    }
    for (const line of linesOf(text ?? '')) {
      const [, time, change = ''] = /^(\d{4}-\S+) (.*)/.exec(line) ?? [];
      if (time) entries.push({ time, change, hosts: [host] });
    }
  }
  proc.spend(entries.length * entries.length);
  const rows = merged(entries).map(({ time, hosts: where, change }) => [time, where.sort().join(','), change]);
  proc.print(table([['TIME', 'HOSTS', 'CHANGE'], ...rows.slice(-most)], 'lll', '  '));
  return status;
}
