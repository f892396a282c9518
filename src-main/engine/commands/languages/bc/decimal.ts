import { LimitError } from '#engine/errors.ts';
import { BC_DIGITS } from '#engine/limits.ts';

/** The number `digits / 10 ** scale`. */
export interface Decimal {
  digits: bigint;
  scale: number;
}

/** A sum that has no answer. bc reports it and goes on with the next line. */
export class MathError extends Error {}

export const whole = (value: number | boolean): Decimal => ({ digits: BigInt(value), scale: 0 });
export const lengthOf = ({ digits, scale }: Decimal): number => Math.max(String(digits).replace('-', '').length, scale);

export function refuseIfTooLong(length: number): void {
  if (length > BC_DIGITS) throw new LimitError(`a number has more than ${BC_DIGITS} digits (the bc digit limit)`);
}

/** Digits beyond the scale are cut off, never rounded. */
function withScale({ digits, scale }: Decimal, wanted: number): Decimal {
  const factor = 10n ** BigInt(Math.abs(wanted - scale));
  return { digits: wanted >= scale ? digits * factor : digits / factor, scale: wanted };
}

export const integerOf = (value: Decimal): number => Number(withScale(value, 0).digits);
export const negate = ({ digits, scale }: Decimal): Decimal => ({ digits: -digits, scale });
const product = (a: Decimal, b: Decimal): Decimal => ({ digits: a.digits * b.digits, scale: a.scale + b.scale });

export function add(a: Decimal, b: Decimal): Decimal {
  const scale = Math.max(a.scale, b.scale);
  return { digits: withScale(a, scale).digits + withScale(b, scale).digits, scale };
}

export const subtract = (a: Decimal, b: Decimal): Decimal => add(a, negate(b));

export const multiply = (a: Decimal, b: Decimal, scale: number): Decimal =>
  withScale(product(a, b), Math.min(a.scale + b.scale, Math.max(scale, a.scale, b.scale)));

export function divide(a: Decimal, b: Decimal, scale: number): Decimal {
  if (b.digits === 0n) throw new MathError('Divide by zero');
  return { digits: withScale(a, scale + b.scale).digits / b.digits, scale };
}

export const remainder = (a: Decimal, b: Decimal, scale: number): Decimal =>
  subtract(a, product(divide(a, b, scale), b));

export function power(base: Decimal, exponent: Decimal, scale: number): Decimal {
  const times = Math.abs(integerOf(exponent));
  refuseIfTooLong(times * lengthOf(base));
  const exact = { digits: base.digits ** BigInt(times), scale: base.scale * times };
  if (integerOf(exponent) < 0) return divide(whole(1), exact, scale);
  return withScale(exact, Math.min(exact.scale, Math.max(scale, base.scale)));
}

export function squareRoot(value: Decimal, least: number): Decimal {
  if (value.digits < 0n) throw new MathError('Square root of a negative number');
  if (value.digits === 0n) return whole(0);
  if (subtract(value, whole(1)).digits === 0n) return whole(1);
  const scale = Math.max(least, value.scale);
  const square = withScale(value, 2 * scale).digits;
  // Newton's method, from above.
  let root = 1n << BigInt(2 * square.toString(16).length);
  for (let next = (root + square / root) >> 1n; next < root; next = (root + square / root) >> 1n) root = next;
  return { digits: root, scale };
}

export function parseDecimal(text: string): Decimal {
  refuseIfTooLong(text.length);
  const [integer = '', fraction = ''] = text.split('.');
  return { digits: BigInt(integer + fraction), scale: fraction.length };
}

export function formatDecimal({ digits, scale }: Decimal): string {
  if (digits === 0n || scale === 0) return String(digits);
  const text = String(digits).replace('-', '').padStart(scale, '0');
  return `${digits < 0n ? '-' : ''}${text.slice(0, -scale)}.${text.slice(-scale)}`;
}
