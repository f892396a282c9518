/** No double has a digit other than zero beyond this many decimal places. */
const EXACT_PLACES = 1100;
const bits = new DataView(new ArrayBuffer(8));

/** `value` times ten to the `places`, rounded half to even. `toFixed` rounds a tie up, which C does not. */
function scaled(value: number, places: number): bigint {
  bits.setFloat64(0, value);
  const stored = bits.getUint16(0) >> 4;
  const fraction = BigInt.asUintN(52, bits.getBigUint64(0));
  const power = Math.max(stored, 1) - 1075;
  const mantissa = stored === 0 ? fraction : fraction | (1n << 52n);
  const numerator = (mantissa * 10n ** BigInt(Math.max(places, 0))) << BigInt(Math.max(power, 0));
  const denominator = (10n ** BigInt(Math.max(-places, 0))) << BigInt(Math.max(-power, 0));
  const whole = numerator / denominator;
  const excess = 2n * (numerator % denominator) - denominator;
  return excess > 0n || (excess === 0n && whole % 2n === 1n) ? whole + 1n : whole;
}

function digitsOf(value: number, places: number): string {
  if (value === 0) return '0';
  const exact = Math.min(places, EXACT_PLACES);
  return String(scaled(value, exact)) + '0'.repeat(places - exact);
}

function withPoint(digits: string, places: number, keepPoint: boolean): string {
  const padded = digits.padStart(places + 1, '0');
  if (places === 0) return keepPoint ? `${padded}.` : padded;
  return `${padded.slice(0, -places)}.${padded.slice(-places)}`;
}

/** The first `count` significant digits, and the power of ten of the first. */
function significant(value: number, count: number): { digits: string; exponent: number } {
  const exponent = Number(value.toExponential(30).split('e')[1]);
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

function general(value: number, count: number, alternate: boolean): string {
  const { digits, exponent } = significant(value, count);
  const isPlain = exponent >= -4 && exponent < count;
  const number = withPoint(digits, count - 1 - (isPlain ? exponent : 0), alternate);
  return (alternate ? number : withoutFinalZeros(number)) + (isPlain ? '' : exponentSuffix(exponent));
}

/** A finite number that is not negative, as `%e`, `%f` or `%g` writes it. `alternate` is the `#` flag. */
export function floatText(value: number, style: string, precision: number, alternate: boolean): string {
  if (style === 'f') return withPoint(digitsOf(value, precision), precision, alternate);
  if (style === 'g') return general(value, precision || 1, alternate);
  const { digits, exponent } = significant(value, precision + 1);
  return withPoint(digits, precision, alternate) + exponentSuffix(exponent);
}
