import { type Bytes, joinLines, linesOf } from '../../../text/bytes.ts';
import { DAY, strftime } from '../../../text/time.ts';
import type { Policy } from './config.ts';

/** When each log was last rotated, or first seen. */
export type State = Map<Bytes, number>;

const PERIOD_FORMATS: Readonly<Record<string, string>> = {
  hourly: '%F %H',
  daily: '%F',
  monthly: '%Y %m',
  yearly: '%Y',
};

export function parseState(text: Bytes): State {
  const state: State = new Map();
  for (const line of linesOf(text)) {
    const [, path, stamp = ''] = /^"(.*)" (\d{4}(?:[-:]\d\d?){2,5})$/.exec(line) ?? [];
    const [year = 0, month = 1, ...rest] = stamp.split(/[-:]/).map(Number);
    if (path) state.set(path, Date.UTC(year, month - 1, ...rest));
  }
  return state;
}

export function formatState(state: State): Bytes {
  const lines = [...state].map(([path, time]) => `"${path}" ${strftime('%Y-%-m-%-d-%-H:%-M:%-S', time)}`);
  return joinLines(['logrotate state -- version 2', ...lines]);
}

function periodHasPassed(period: string, last: number, now: number): boolean {
  const format = PERIOD_FORMATS[period];
  if (format) return strftime(format, last) !== strftime(format, now);
  const days = Math.floor(now / DAY) - Math.floor(last / DAY);
  return days >= 7 || (days >= 1 && strftime('%w', now) === '0');
}

/** Why a log is left alone, or undefined if it is due. */
export function reasonToWait(policy: Policy, size: number, last: number, now: number): string | undefined {
  if (policy.maxsize !== undefined && size > policy.maxsize) return undefined;
  if (policy.trigger === 'size') return size >= policy.size ? undefined : "log size is below the 'size' threshold";
  if (!periodHasPassed(policy.trigger, last, now)) return 'log has already been rotated';
  return size < (policy.minsize ?? 0)
    ? "'minsize' directive is used and the log size is smaller than the minsize value"
    : undefined;
}
