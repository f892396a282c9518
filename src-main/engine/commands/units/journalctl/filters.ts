import { NotSimulated } from '../../../errors.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { parseSpan } from '../../../services/systemd/spans.ts';
import { findUnitFile } from '../../../services/systemd/unit-file.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { matchesGlob } from '../../../text/glob.ts';
import { compileRegex, RegexError } from '../../../text/regex/index.ts';
import { DAY, strftime } from '../../../text/time.ts';
import { filesAsRoot } from '../../../world/files/files.ts';
import { type JournalEntry, PRIORITIES } from '../../../world/journal.ts';
import { Refusal } from '../../refusal.ts';
import { FACILITY_CODES, fieldsOf } from './entries.ts';

export type Filter = (entry: JournalEntry) => boolean;

const DAY_WORDS = new Map([
  ['yesterday', -1],
  ['today', 0],
  ['tomorrow', 1],
]);
const MATCHED_FIELDS =
  /^(_HOSTNAME|_TRANSPORT|PRIORITY|SYSLOG_(FACILITY|IDENTIFIER)|_PID|_COMM|(_SYSTEMD_)?UNIT|MESSAGE)$/;
const ABSOLUTE = /^(?:(\d{4}-\d\d-\d\d)(?:[ T]|$))?(?:(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?)?(?: UTC|Z)?$/;

function timeOf(text: Bytes, now: number): number | undefined {
  const days = DAY_WORDS.get(text);
  if (days !== undefined) return now - (now % DAY) + days * DAY;
  if (text === 'now') return now;
  if (/^@\d+$/.test(text)) return Number(text.slice(1)) * 1000;
  if (/^[-+]| ago$/.test(text)) {
    const span = parseSpan(text.replace(/^[-+]| ago$/, ''));
    return span === undefined ? undefined : now + (text.startsWith('+') ? span : -span);
  }
  const [whole, date = strftime('%F', now), hours = '0', minutes = '00', seconds = '00'] = ABSOLUTE.exec(text) ?? [];
  const time = Date.parse(`${date}T${hours.padStart(2, '0')}:${minutes}:${seconds}Z`);
  return whole && !Number.isNaN(time) ? time : undefined;
}

/** Reads a time as systemd does, which is not as `date -d` does. */
export function parseTimestamp(text: Bytes, now: number): number {
  const time = timeOf(text, now);
  if (time === undefined) throw new Refusal(`Failed to parse timestamp: ${text}`);
  return time;
}

export function byUnit(proc: Proc, patterns: readonly Bytes[]): Filter {
  const files = filesAsRoot(proc.world, proc.host);
  const globs = patterns.map((pattern) => {
    const name = pattern.replace(/\.service$/, '');
    const file = findUnitFile(files, name);
    return typeof file === 'object' ? file.name : name;
  });
  const names = new Set([...proc.host.journal.map((entry) => entry.unit), ...proc.host.units.keys()]);
  const wanted = new Set([...names].filter((name) => name && globs.some((glob) => matchesGlob(glob, name))));
  return (entry) => wanted.has(entry.unit);
}

export function byPriority(text: Bytes): Filter {
  const [first = 0, last = 0] = (text.includes('..') ? text.split('..') : ['0', text]).map((word) => {
    const level = PRIORITIES.findIndex((name, index) => name === word || String(index) === word);
    if (level < 0) throw new Refusal(`Unknown log level ${text}`);
    return level;
  });
  const wanted = PRIORITIES.slice(Math.min(first, last), Math.max(first, last) + 1);
  return (entry) => wanted.includes(entry.priority);
}

export function byFacility(list: Bytes): Filter {
  const names = list.split(',').map((name) => name.replace('authpriv', 'auth'));
  const unknown = names.find((name) => !Object.hasOwn(FACILITY_CODES, name));
  if (unknown !== undefined) throw new NotSimulated(`the facility ${unknown}`);
  return (entry) => names.includes(entry.facility);
}

/** A pattern in lower case matches either case. */
export function byPattern(proc: Proc, pattern: Bytes): Filter {
  try {
    const options = { flavour: 'perl', ignoreCase: !/[A-Z]/.test(pattern) } as const;
    const regex = compileRegex(pattern, options, (work) => proc.spend(work));
    return (entry) => regex.test(entry.message);
  } catch (error) {
    if (error instanceof RegexError) throw new Refusal(`Bad pattern "${pattern}": ${error.message}`);
    throw error;
  }
}

/** Matches on one field are alternatives, and matches on different fields must all hold. */
export function byFields(proc: Proc, matches: readonly Bytes[]): Filter {
  const wanted = new Map<string, Set<Bytes>>();
  for (const match of matches) {
    if (match === '+' || match.startsWith('/')) throw new NotSimulated(`the match ${match}`);
    const [, field, value = ''] = /^([A-Z_][A-Z\d_]*)=(.*)$/s.exec(match) ?? [];
    if (!field) throw new Refusal(`Failed to add match '${match}': Invalid argument`);
    if (!MATCHED_FIELDS.test(field)) throw new NotSimulated(`the field ${field}`);
    wanted.set(field, (wanted.get(field) ?? new Set<Bytes>()).add(value));
  }
  return (entry) => {
    proc.spend(10);
    const fields = fieldsOf(proc.host, entry);
    return [...wanted].every(([field, values]) => values.has(fields.get(field) ?? ''));
  };
}
