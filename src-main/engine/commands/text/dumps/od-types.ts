import { NotSimulated } from '../../../errors.ts';
import { CommandError } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { CONTROL_ESCAPES } from '../../../text/printf.ts';

/** One way to show the input: `size` bytes at a time, in `width` columns. */
export interface DumpType {
  size: number;
  width: number;
  /** Add the printable characters at the end of the row. */
  withText: boolean;
  show(bytes: Bytes): Bytes;
}

const NAMES =
  'nul soh stx etx eot enq ack bel bs ht nl vt ff cr so si dle dc1 dc2 dc3 dc4 nak syn etb can em sub esc fs gs rs us sp'.split(
    ' ',
  );
const SIZES: Readonly<Record<string, number>> = { C: 1, S: 2, I: 4, L: 8, '': 4, 1: 1, 2: 2, 4: 4, 8: 8 };
const RADIXES: Readonly<Record<string, number>> = { d: 10, u: 10, o: 8, x: 16 };
const ESCAPES = new Map([
  ['\0', '\\0'],
  ...Object.entries(CONTROL_ESCAPES).map(([name, byte]) => [byte, `\\${name}`] as const),
]);

function character(byte: Bytes): Bytes {
  return byte >= ' ' && byte <= '~' ? byte : (ESCAPES.get(byte) ?? byte.charCodeAt(0).toString(8).padStart(3, '0'));
}

function named(byte: Bytes): Bytes {
  const code = byte.charCodeAt(0) % 128;
  return code === 127 ? 'del' : (NAMES[code] ?? String.fromCharCode(code));
}

function integerType(letter: string, size: number): Omit<DumpType, 'withText'> {
  const radix = RADIXES[letter];
  const widest = letter === 'd' ? -(1n << BigInt(size * 8 - 1)) : BigInt.asUintN(size * 8, -1n);
  const width = widest.toString(radix).length;
  const show = (bytes: Bytes): Bytes => {
    const value = [...bytes].reduceRight((sum, byte) => (sum << 8n) + BigInt(byte.charCodeAt(0)), 0n);
    const digits = (letter === 'd' ? BigInt.asIntN(size * 8, value) : value).toString(radix);
    return radix === 10 ? digits : digits.padStart(width, '0');
  };
  return { size, width, show };
}

/** Reads the argument of `-t`, such as `x1z` or `cd2`. */
export function parseTypes(spec: Bytes): DumpType[] {
  return [...spec.matchAll(/(?:([doux])(\d+|[CSIL])?|.)(z?)/gs)].map(([[kind = ''], letter, size = '', trailer]) => {
    const withText = trailer === 'z';
    if (kind === 'a' || kind === 'c') return { size: 1, width: 3, withText, show: kind === 'a' ? named : character };
    if (kind === 'f') throw new NotSimulated('a floating-point type');
    if (!letter) throw new CommandError(`invalid character '${kind}' in type string '${spec}'`);
    const bytes = SIZES[size];
    if (!bytes) {
      throw new CommandError(
        `invalid type string '${spec}';\nthis system doesn't provide a ${size}-byte integral type`,
      );
    }
    return { ...integerType(letter, bytes), withText };
  });
}
