import { describe, expect, it } from 'vitest';
import { LimitError } from '../errors.ts';
import { decodeEscapes, formatNumber, formatText, layoutOf, parseFormat } from './printf.ts';

function sprintf(format: string, ...values: (string | number | bigint)[]) {
  const write = (piece: ReturnType<typeof parseFormat>[number]) => {
    if (typeof piece === 'string') return piece;
    const layout = layoutOf(piece, () => Number(values.shift()));
    const value = values.shift() ?? '';
    return typeof value === 'string' ? formatText(layout, value) : formatNumber(layout, value);
  };
  return parseFormat(format).map(write).join('');
}

describe('conversions', () => {
  it.each([
    ['%.0f %.0f %.2f %.2f', [0.5, 2.5, 0.125, 1.005], '0 2 0.12 1.00'],
    ['%e %.0E %#.0e %e', [12345.678, 95, 1, 0], '1.234568e+04 1E+02 1.e+00 0.000000e+00'],
    ['%g %g %g %g %g %#g', [100000, 999999.5, 0.0001, 0.00001, 0, 1.5], '100000 1e+06 0.0001 1e-05 0 1.50000'],
    ['%.0f %.17g %g', [1e23, 1e23, 5e-324], '99999999999999991611392 9.9999999999999992e+22 4.94066e-324'],
    ['%05f|%+F|%.1f', [-Infinity, NaN, -0.01], ' -inf|+NAN|-0.0'],
    ['%05d|%-4d|%+.3d|% d|%.0d|%d', [-42n, 7n, 5n, 3n, 0n, -2.9], '-0042|7   |+005| 3||-2'],
    ['%#x %#o %X %u %#06x', [255n, 8n, 255n, -1n, 10n], '0xff 010 FF 18446744073709551615 0x000a'],
    ['%*s|%.*s|%3c|100%%', [-3, 'a', 2, 'abc', 'xy'], 'a  |ab|  x|100%'],
  ])('%s', (format, values, expected) => expect(sprintf(format, ...values)).toBe(expected));

  it.each(['%9999999999d', '%.9999999999d', '%.9999999999f'])('refuses %s', (format) => {
    expect(() => sprintf(format, 1)).toThrow(LimitError);
  });
});

it('decodes escapes as each dialect does', () => {
  const source = String.raw`\101\0101\x41\"\q\cz`;
  expect(decodeEscapes(source, 'printf')).toEqual({ text: 'A\b1A"\\q\\cz', stopped: false });
  expect(decodeEscapes(source, '%b')).toEqual({ text: 'AAA\\"\\q', stopped: true });
  expect(decodeEscapes(source, 'echo')).toEqual({ text: '\\101AA\\"\\q', stopped: true });
});
