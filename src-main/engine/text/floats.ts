/** No double has a digit other than zero beyond this many decimal places. */
const EXACT_PLACES = 1100;
const bits = new DataView(new ArrayBuffer(8));

const LONG_DOUBLE_BITS = 64;

/** A finite number that is not negative. It is exactly `mantissa * 2 ** power`, and `nearest` is the double for it. */
export interface Float {
  mantissa: bigint;
  power: number;
  nearest: number;
}

export function double(value: number): Float {
  bits.setFloat64(0, value);
  const stored = bits.getUint16(0) >> 4;
  const fraction = BigInt.asUintN(52, bits.getBigUint64(0));
  return {
    mantissa: stored === 0 ? fraction : fraction | (1n << 52n),
    power: Math.max(stored, 1) - 1075,
    nearest: value,
  };
}

/** `whole * 2 ** twos * 10 ** tens`, rounded half to even. `toFixed` rounds a tie up, which C does not. */
function rounded(whole: bigint, twos: number, tens: number): bigint {
  const numerator = (whole * 10n ** BigInt(Math.max(tens, 0))) << BigInt(Math.max(twos, 0));
  const denominator = (10n ** BigInt(Math.max(-tens, 0))) << BigInt(Math.max(-twos, 0));
  const quotient = numerator / denominator;
  const excess = 2n * (numerator % denominator) - denominator;
  return excess > 0n || (excess === 0n && quotient % 2n === 1n) ? quotient + 1n : quotient;
}

/** bash reads a numeral with 64 bits, not 53, so it rounds 99.55 up where awk rounds it down. */
export function longDouble(numeral: string): Float {
  const coarse = double(Math.abs(Number(numeral)));
  const [, integer, fraction = '', exponent = '0'] =
    /^\s*[-+]?(\d{0,40})(?:\.(\d{0,40}))?(?:e(.+))?$/i.exec(numeral) ?? [];
  if (integer === undefined || coarse.nearest === 0 || !Number.isFinite(coarse.nearest)) return coarse;
  const power = coarse.power + coarse.mantissa.toString(2).length - LONG_DOUBLE_BITS;
  const mantissa = rounded(BigInt(integer + fraction), -power, Number(exponent) - fraction.length);
  return { ...coarse, mantissa, power };
}

function digitsOf({ mantissa, power }: Float, places: number): string {
  if (mantissa === 0n) return '0';
  const exact = Math.min(places, EXACT_PLACES);
  return String(rounded(mantissa, power, exact)) + '0'.repeat(places - exact);
}

function withPoint(digits: string, places: number, keepPoint: boolean): string {
  const padded = digits.padStart(places + 1, '0');
  if (places === 0) return keepPoint ? `${padded}.` : padded;
  return `${padded.slice(0, -places)}.${padded.slice(-places)}`;
}

/** The first `count` significant digits, and the power of ten of the first. */
function significant(value: Float, count: number): { digits: string; exponent: number } {
  const exponent = Number(value.nearest.toExponential(30).split('e')[1]);
  const digits = digitsOf(value, count - 1 - exponent).padEnd(count, '0');
  return digits.length > count ? { digits: digits.slice(0, count), exponent: exponent + 1 } : { digits, exponent };
}

const exponentSuffix = (exponent: number): string =>
  `e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;

function withoutFinalZeros(text: string): string {
  if (!text.includes('.')) return text;
  let end = text.length;
  while (text[end - 1] === '0') end--;
  return text.slice(0, text[end - 1] === '.' ? end - 1 : end);
}

function general(value: Float, count: number, alternate: boolean): string {
  const { digits, exponent } = significant(value, count);
  const isPlain = exponent >= -4 && exponent < count;
  const number = withPoint(digits, count - 1 - (isPlain ? exponent : 0), alternate);
  return (alternate ? number : withoutFinalZeros(number)) + (isPlain ? '' : exponentSuffix(exponent));
}

/** A number as `%e`, `%f` or `%g` writes it. `alternate` is the `#` flag. */
export function floatText(value: Float, style: string, precision: number, alternate: boolean): string {
  if (style === 'f') return withPoint(digitsOf(value, precision), precision, alternate);
  if (style === 'g') return general(value, precision || 1, alternate);
  const { digits, exponent } = significant(value, precision + 1);
  return withPoint(digits, precision, alternate) + exponentSuffix(exponent);
}
