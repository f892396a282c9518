import type { Bytes } from '../text/bytes.ts';
import type { Host, World } from './world.ts';

export const PRIORITIES = ['emerg', 'alert', 'crit', 'err', 'warning', 'notice', 'info', 'debug'] as const;
export type Priority = (typeof PRIORITIES)[number];

/** Older entries are dropped, as journald vacuums them. */
const JOURNAL_ENTRIES = 20_000;

export interface JournalEntry {
  readonly time: number;
  /** Such as `sshd`, `systemd` or `kernel`. */
  readonly tag: string;
  readonly pid?: number;
  /** The unit that wrote it, or that systemd wrote it about. */
  readonly unit?: string;
  readonly priority: Priority;
  readonly facility: 'kern' | 'daemon' | 'auth' | 'cron' | 'user';
  readonly message: Bytes;
}

export type NewEntry = Pick<JournalEntry, 'tag' | 'message'> & Partial<JournalEntry>;

/** Adds to the journal. rsyslog copies it to the files under /var/log. */
export function log(world: World, host: Host, entry: NewEntry): void {
  const whole = Object.freeze<JournalEntry>({ time: world.now, priority: 'info', facility: 'daemon', ...entry });
  if (host.journal.length >= 2 * JOURNAL_ENTRIES) host.journal.splice(0, JOURNAL_ENTRIES);
  host.journal.push(whole);
  host.unforwarded.push(whole);
}

export function logKernel(world: World, host: Host, priority: Priority, message: Bytes): void {
  log(world, host, { tag: 'kernel', facility: 'kern', priority, message });
}
