import { type Bytes, compareBytes, upperCase } from '../../../text/bytes.ts';
import { MONTHS } from '../../../text/time.ts';
import { hash } from '../../../world/chance.ts';

/** Every ordering turns a key into this once, so that the many comparisons are cheap. */
export interface Rank {
  tier: number;
  value: number;
  text: Bytes;
}

const DECIMAL = /^[ \t\n]*(-?)0*(\d*)(?:\.(\d*))?(.?)/;
const FLOAT = /^[ \t-\r]*([-+]?)(?:(0x[\da-f]+|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)|(inf)|nan)/i;
const UNITS = 'KMGTPEZY';
/** A double tells apart all numbers with at most this many digits. */
const EXACT_DIGITS = 15;
const MONTH_NAMES = MONTHS.map((month) => upperCase(month.slice(0, 3)));

export function compareRanks(a: Rank, b: Rank): number {
  if (a.tier !== b.tier) return a.tier - b.tier;
  if (a.value !== b.value) return a.value - b.value;
  return a.value < 0 ? compareBytes(b.text, a.text) : compareBytes(a.text, b.text);
}

function decimal(key: Bytes, withUnits: boolean): Rank {
  const [, sign, whole = '', decimals = '', unit = ''] = DECIMAL.exec(key) ?? [];
  let places = decimals.length;
  while (decimals[places - 1] === '0') places--;
  const digits = `${whole}.${decimals.slice(0, places)}`;
  const value = Number(`${sign}0${digits}`);
  const tier = withUnits && unit ? (UNITS.indexOf(unit === 'k' ? 'K' : unit) + 1) * Math.sign(value) : 0;
  return { tier, value, text: digits.length > EXACT_DIGITS ? String(whole.length).padStart(9) + digits : '' };
}

function float(key: Bytes): Rank {
  const [match, sign, digits, infinity] = FLOAT.exec(key) ?? [];
  if (!digits && !infinity) return { tier: match ? 1 : 0, value: 0, text: '' };
  const size = digits ? Number(digits) : Number.POSITIVE_INFINITY;
  return { tier: 2, value: sign === '-' ? -size : size, text: '' };
}

/** Respells a version so that plain comparison orders it: `~`, the end of a run, letters, then all else. */
function respell(version: Bytes): string {
  const weigh = (sign: string): string => (sign === '~' ? '\x01' : String.fromCharCode(sign.charCodeAt(0) + 256));
  return version.replace(
    /(\D*)0*(\d*)/g,
    (_, words: string, digits: string) =>
      `${words.replace(/[^A-Za-z]/g, weigh)}\x02${String.fromCharCode(digits.length)}${digits}`,
  );
}

/** Hidden names come first, and endings such as `.tar.gz` count only between names that are otherwise equal. */
function version(key: Bytes): Rank {
  const special = ['', '.', '..'].indexOf(key);
  if (special >= 0) return { tier: special, value: 0, text: '' };
  const parts = key.split('.');
  while (parts.length > (parts[0] ? 1 : 2) && /^[A-Za-z~][A-Za-z\d~]*$/.test(parts.at(-1) ?? '')) parts.pop();
  return { tier: key.startsWith('.') ? 3 : 4, value: 0, text: respell(parts.join('.')) + respell(key) };
}

function month(key: Bytes): Rank {
  const name = upperCase(key.replace(/^[ \t\n]+/, '').slice(0, 3));
  return { tier: MONTH_NAMES.indexOf(name), value: 0, text: '' };
}

/** By the letter of the flag that asks for each. */
export const ORDERS: Readonly<Record<string, (key: Bytes, seed: number) => Rank>> = {
  g: float,
  h: (key) => decimal(key, true),
  M: month,
  n: (key) => decimal(key, false),
  R: (key, seed) => ({ tier: hash(seed, key), value: 0, text: key }),
  V: version,
};
