import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import { type Bytes, decodeUtf8, encodeUtf8, joinLines } from '../../../text/bytes.ts';
import { strftime } from '../../../text/time.ts';
import { hash } from '../../../world/chance.ts';
import { type JournalEntry, PRIORITIES } from '../../../world/journal.ts';
import type { Host } from '../../../world/world.ts';

const FOLLOW_MS = 500;
const ENTRY_WORK = 40;

export const FACILITY_CODES: Readonly<Record<JournalEntry['facility'], number>> = {
  kern: 0,
  user: 1,
  daemon: 3,
  auth: 4,
  cron: 9,
};

export interface Style {
  mode: string;
  hostname: boolean;
}

const microseconds = (time: number): string => String(hash(0, '', time) % 1000).padStart(3, '0');

/** Seconds since boot, as the kernel stamps its messages. */
export const sinceBoot = (host: Host, time: number): string =>
  `[${((time - host.bootedAt) / 1000).toFixed(3).concat(microseconds(time)).padStart(12)}]`;

const STAMPS = new Map<string, (time: number, host: Host) => string>([
  ['short', (time) => strftime('%b %d %T', time)],
  ['short-full', (time) => strftime('%a %F %T %Z', time)],
  ['short-iso', (time) => strftime('%FT%T%z', time)],
  ['short-iso-precise', (time) => strftime(`%FT%T.%3N${microseconds(time)}%z`, time)],
  ['short-precise', (time) => strftime(`%b %d %T.%3N${microseconds(time)}`, time)],
  ['short-unix', (time) => strftime(`%s.%3N${microseconds(time)}`, time)],
  ['short-monotonic', (time, host) => sinceBoot(host, time)],
]);

export const OUTPUT_MODES = [...STAMPS.keys(), 'cat', 'json', 'json-pretty', 'verbose'];

export function mayReadJournal(proc: Proc): boolean {
  const groups = proc.process.groups.map((gid) => proc.accounts.groupName(gid));
  return proc.isRoot || groups.includes('adm') || groups.includes('systemd-journal');
}

/** The whole journal, oldest first. */
export function readJournal(proc: Proc): JournalEntry[] {
  proc.consulted('journal');
  proc.spend(proc.host.journal.length);
  return proc.host.journal.toSorted((a, b) => a.time - b.time);
}

/** Hands over each batch of new entries until the process is interrupted. */
export function* followJournal(proc: Proc, show: (entries: JournalEntry[]) => void): Run<never> {
  for (;;) {
    const last = proc.host.journal.at(-1);
    yield* proc.sleep(FOLLOW_MS, 'follow');
    const { journal } = proc.host;
    show(journal.slice(last ? journal.lastIndexOf(last) + 1 : 0));
  }
}

export function fieldsOf(host: Host, entry: JournalEntry): Map<string, Bytes> {
  const fields = new Map([
    ['__REALTIME_TIMESTAMP', `${entry.time}${microseconds(entry.time)}`],
    ['_HOSTNAME', host.name],
    ['_TRANSPORT', entry.facility === 'kern' ? 'kernel' : 'syslog'],
    ['PRIORITY', String(PRIORITIES.indexOf(entry.priority))],
    ['SYSLOG_FACILITY', String(FACILITY_CODES[entry.facility])],
    ['SYSLOG_IDENTIFIER', entry.tag],
  ]);
  if (entry.pid !== undefined) fields.set('_PID', String(entry.pid)).set('_COMM', entry.tag.replace(/^CRON$/, 'cron'));
  if (entry.unit) fields.set(entry.pid === 1 ? 'UNIT' : '_SYSTEMD_UNIT', `${entry.unit}.service`);
  return fields.set('MESSAGE', entry.message);
}

function highlighted({ priority, message }: JournalEntry): Bytes {
  const level = PRIORITIES.indexOf(priority);
  if (level <= PRIORITIES.indexOf('err')) return `\x1b[1;31m${message}\x1b[0m`;
  if (priority === 'warning') return `\x1b[1;33m${message}\x1b[0m`;
  return priority === 'notice' ? `\x1b[1m${message}\x1b[0m` : message;
}

function asJson(fields: Map<string, Bytes>, pretty: boolean): Bytes {
  const quoted = (value: Bytes): Bytes => encodeUtf8(JSON.stringify(decodeUtf8(value)));
  const pairs = [...fields].map(([name, value]) => `"${name}"${pretty ? ' : ' : ':'}${quoted(value)}`);
  return pretty ? `{\n\t${pairs.join(',\n\t')}\n}` : `{${pairs.join(',')}}`;
}

function formatEntry(proc: Proc, entry: JournalEntry, { mode, hostname }: Style): Bytes {
  const { host } = proc;
  const stamp = STAMPS.get(mode)?.(entry.time, host);
  if (mode === 'cat') return entry.message;
  if (mode.startsWith('json')) return asJson(fieldsOf(host, entry), mode === 'json-pretty');
  if (stamp === undefined) {
    const lines = [...fieldsOf(host, entry)].slice(1).map(([name, value]) => `    ${name}=${value}`);
    return [strftime(`%a %F %T.%3N${microseconds(entry.time)} %Z`, entry.time), ...lines].join('\n');
  }
  const writer = entry.pid === undefined ? entry.tag : `${entry.tag}[${entry.pid}]`;
  return `${stamp} ${hostname ? `${host.name} ` : ''}${writer}: ${proc.screen ? highlighted(entry) : entry.message}`;
}

export function formatEntries(proc: Proc, entries: readonly JournalEntry[], style: Style): Bytes {
  proc.spend(entries.length * ENTRY_WORK);
  return joinLines(entries.map((entry) => formatEntry(proc, entry, style)));
}
