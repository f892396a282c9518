import { type Bytes, linesOf, lowerCase, trim } from '../../text/bytes.ts';
import { MONTHS, WEEKDAYS } from '../../text/time.ts';

export const USER_CRONTABS = '/var/spool/cron/crontabs';

export interface CronEntry {
  /** The values that match, for minute, hour, day of month, month and day of week. Null for `@reboot`. */
  schedule: ReadonlySet<number>[] | null;
  /** When both kinds of day are restricted, either may match. */
  eitherDay: boolean;
  /** Only the system's tables name a user. */
  user: string | undefined;
  command: Bytes;
  env: ReadonlyMap<string, Bytes>;
}

export interface Crontab {
  entries: CronEntry[];
  errors: { line: number; message: string }[];
}

const shortNames = (names: string[]): string[] => names.map((name) => lowerCase(name.slice(0, 3)));

const FIELDS = [
  { label: 'minute', least: 0, most: 59, names: [] },
  { label: 'hour', least: 0, most: 23, names: [] },
  { label: 'day-of-month', least: 1, most: 31, names: [] },
  { label: 'month', least: 1, most: 12, names: shortNames(MONTHS) },
  { label: 'day-of-week', least: 0, most: 7, names: shortNames(WEEKDAYS) },
];

const NICKNAMES = new Map([
  ['@hourly', '0 * * * *'],
  ['@daily', '0 0 * * *'],
  ['@midnight', '0 0 * * *'],
  ['@weekly', '0 0 * * 0'],
  ['@monthly', '0 0 1 * *'],
  ['@yearly', '0 0 1 1 *'],
  ['@annually', '0 0 1 1 *'],
]);

function parseField(text: Bytes, { least, most, names }: (typeof FIELDS)[number]): Set<number> | undefined {
  const values = new Set<number>();
  const numberOf = (word: string): number => (names.includes(word) ? names.indexOf(word) + least : Number(word));
  for (const item of lowerCase(text).split(',')) {
    const [whole, first, last = first, step = '1'] = /^(?:\*|(\w+)(?:-(\w+))?)(?:\/(\d+))?$/.exec(item) ?? [];
    const [from, to] = first && last ? [numberOf(first), numberOf(last)] : [least, most];
    if (!whole || !(from >= least && to <= most && Number(step) > 0)) return undefined;
    for (let value = from; value <= to; value += Number(step)) values.add(value);
  }
  return values;
}

function parseEntry(line: Bytes, namesUser: boolean, env: CronEntry['env']): CronEntry | string {
  let rest = line.replace(/^@\w+/, (nickname) => NICKNAMES.get(nickname) ?? nickname);
  const nextWord = (): Bytes => {
    const [word = ''] = rest.split(/[ \t]/, 1);
    rest = trim(rest.slice(word.length));
    return word;
  };
  const atBoot = rest.startsWith('@');
  if (atBoot && nextWord() !== '@reboot') return 'bad time specifier';
  const words = atBoot ? [] : FIELDS.map(nextWord);
  const schedule: Set<number>[] = [];
  for (const [index, field] of atBoot ? [] : FIELDS.entries()) {
    const values = parseField(words[index] ?? '', field);
    if (!values) return `bad ${field.label}`;
    schedule.push(values);
  }
  const user = namesUser ? nextWord() : undefined;
  // cron ends a command at a percent sign, which is why `date +%F` needs a backslash in a crontab.
  const command = (rest.split(/(?<!\\)%/, 1)[0] ?? '').replaceAll('\\%', '%');
  const eitherDay = !words[2]?.startsWith('*') && !words[4]?.startsWith('*');
  return command === '' ? 'bad command' : { schedule: atBoot ? null : schedule, eitherDay, user, command, env };
}

export function parseCrontab(text: Bytes, namesUser: boolean): Crontab {
  const crontab: Crontab = { entries: [], errors: [] };
  let env: CronEntry['env'] = new Map();
  for (const [index, line] of linesOf(text).map(trim).entries()) {
    if (line === '' || line.startsWith('#')) continue;
    const [, name, value = ''] = /^(\w+)[ \t]*=(.*)$/.exec(line) ?? [];
    const entry = name ? undefined : parseEntry(line, namesUser, env);
    if (name) env = new Map(env).set(name, trim(value).replace(/^(["'])(.*)\1$/, '$2'));
    else if (typeof entry === 'string') crontab.errors.push({ line: index + 1, message: entry });
    else if (entry) crontab.entries.push(entry);
  }
  return crontab;
}

export function isDue({ schedule, eitherDay }: CronEntry, time: number): boolean {
  const [minutes, hours, days, months, weekdays] = schedule ?? [];
  const date = new Date(time);
  const onDay = days?.has(date.getUTCDate()) ?? false;
  const onWeekday = (weekdays?.has(date.getUTCDay()) || weekdays?.has(date.getUTCDay() + 7)) ?? false;
  const isToday = eitherDay ? onDay || onWeekday : onDay && onWeekday;
  return (
    isToday &&
    Boolean(minutes?.has(date.getUTCMinutes()) && hours?.has(date.getUTCHours()) && months?.has(date.getUTCMonth() + 1))
  );
}
