import type { Mode } from '#shared/drill.ts';
import { clockTime } from '#shared/time.ts';

const whole = new Intl.NumberFormat('en');
const threeDigits = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const dateAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const MODE_NAMES: Record<Mode, string> = { practice: 'Practice', 'on-call': 'On call', exam: 'Exam' };

/** Such as `04:12`, `1:04:12` or, before the page, `−10:00`. */
export function formatClock(ms: number): string {
  return clockTime(ms).replace('T+', '').replace('T-', '−');
}

/** Small shares keep a decimal, because 0.4% of requests failing is not none. */
export function formatPercent(share: number): string {
  const percent = share * 100;
  return `${Number(percent.toFixed(Math.abs(percent) < 10 ? 1 : 0))}%`;
}

export function formatLatency(ms: number): string {
  if (ms > 0 && ms < 1) return '<1 ms';
  return ms < 1000 ? `${Math.round(ms)} ms` : `${threeDigits.format(ms / 1000)} s`;
}

/** Such as `0.4`, `120` or `1.25K`. */
export function formatCompact(value: number): string {
  return threeDigits.format(Number(value.toFixed(1)));
}

export function formatRate(perSecond: number): string {
  return `${formatCompact(perSecond)}/s`;
}

export function formatNumber(value: number): string {
  return whole.format(Number(value.toFixed(1)));
}

export function formatCount(count: number, noun: string): string {
  return `${whole.format(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatDate(iso: string): string {
  return dateAndTime.format(new Date(iso));
}
