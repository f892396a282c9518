import type { Bytes } from '../../text/bytes.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../text/time.ts';

const UNITS: readonly [names: RegExp, ms: number][] = [
  [/^(ms|msec)$/, 1],
  [/^(|s|sec|seconds?)$/, SECOND],
  [/^(m|min|minutes?)$/, MINUTE],
  [/^(h|hr|hours?)$/, HOUR],
  [/^(d|days?)$/, DAY],
  [/^(w|weeks?)$/, 7 * DAY],
  [/^(M|months?)$/, 30.4375 * DAY],
  [/^(y|years?)$/, 365.25 * DAY],
];

/** Reads a span such as `5`, `500ms`, `2 hours` or `1h 30min`. */
export function parseSpan(text: Bytes): number | undefined {
  let total = 0;
  let length = 0;
  for (const [whole, amount, unit = ''] of text.matchAll(/(\d{1,12}(?:\.\d+)?) *([a-zA-Z]*) */gy)) {
    const ms = UNITS.find(([names]) => names.test(unit))?.[1];
    if (ms === undefined) return undefined;
    total += Number(amount) * ms;
    length += whole.length;
  }
  return length > 0 && length === text.length ? total : undefined;
}

/** An exact span, such as `86ms` or `3min 43.241s`. */
export function formatSpan(span: number): string {
  const ms = Math.round(span);
  if (ms < SECOND) return ms === 0 ? '0' : `${ms}ms`;
  const rest = ms % MINUTE;
  const seconds = rest % SECOND === 0 ? `${rest / SECOND}s` : `${(rest / SECOND).toFixed(3)}s`;
  const parts = [
    `${Math.floor(ms / DAY)}d`,
    `${Math.floor((ms % DAY) / HOUR)}h`,
    `${Math.floor((ms % HOUR) / MINUTE)}min`,
    rest < SECOND ? `${rest}ms` : seconds,
  ];
  return parts.filter((part) => !part.startsWith('0')).join(' ');
}

/** A rough age, such as `22min` or `1 day 3h`. */
export function formatAge(ms: number): string {
  const hours = Math.floor(ms / HOUR);
  const minutes = Math.floor(ms / MINUTE) % 60;
  const seconds = Math.floor(ms / SECOND) % 60;
  if (ms >= 2 * DAY) return `${Math.floor(ms / DAY)} days`;
  if (ms >= 25 * HOUR) return `1 day ${hours - 24}h`;
  if (ms >= 6 * HOUR) return `${hours}h`;
  if (ms >= HOUR) return `${hours}h ${minutes}min`;
  if (ms >= 5 * MINUTE) return `${minutes}min`;
  if (ms >= MINUTE) return `${minutes}min ${seconds}s`;
  return ms >= SECOND ? `${seconds}s` : `${Math.max(1, ms)}ms`;
}
