import { UsageError } from '../../kernel/options.ts';
import type { Bytes } from '../../text/bytes.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../text/time.ts';

const UNITS: Readonly<Record<string, number>> = { s: SECOND, m: MINUTE, h: HOUR, d: DAY };
const FOR_EVER = 100_000 * DAY;

/** Reads `1.5`, `30s`, `2m` or `infinity`, and gives milliseconds. */
export function parseDuration(text: Bytes): number {
  if (/^inf(inity)?$/i.test(text)) return FOR_EVER;
  const [, amount, unit = 's'] = /^((?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)([smhd])?$/.exec(text) ?? [];
  if (amount === undefined) throw new UsageError(`invalid time interval '${text}'`);
  return Math.min(Math.ceil(Number(amount) * (UNITS[unit] ?? SECOND)), FOR_EVER);
}
