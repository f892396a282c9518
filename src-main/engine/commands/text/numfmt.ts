import { defineCommand } from '../../kernel/command.ts';
import { type Arguments, UsageError } from '../../kernel/options.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { formatNumber, formatText } from '../../text/printf.ts';
import { mapLines, printEach, terminatorOf, wholeNumber, ZERO_OPTION } from './input.ts';
import { parseCount } from './portions.ts';
import { parseRanges } from './ranges.ts';

const SUFFIXES = 'KMGTPEZY';
const BAD_NUMBER = 2;
const NUMBER_WORK = 20;

const OPTIONS = {
  from: { flags: '--from', value: 'UNIT', help: 'read suffixes as none, auto, si, iec or iec-i' },
  to: { flags: '--to', value: 'UNIT', help: 'write suffixes as none, si, iec or iec-i' },
  fromUnit: { flags: '--from-unit', value: 'N', help: 'the input counts units of N' },
  toUnit: { flags: '--to-unit', value: 'N', help: 'the output counts units of N' },
  fields: { flags: '--field', value: 'LIST', help: 'convert these fields (1)' },
  delimiter: { flags: '-d --delimiter', value: 'CHAR', help: 'what parts fields, instead of blanks' },
  header: { flags: '--header', value: 'N', optional: true, help: 'pass the first N lines (1) through' },
  format: { flags: '--format', value: 'FORMAT', help: 'a printf format with one %f' },
  padding: { flags: '--padding', value: 'N', help: 'pad to N columns, on the right if N is negative' },
  round: { flags: '--round', value: 'HOW', help: 'up, down, from-zero, towards-zero or nearest' },
  suffix: { flags: '--suffix', value: 'TEXT', help: 'add TEXT to each number, and allow it in the input' },
  invalid: { flags: '--invalid', value: 'HOW', help: 'at a bad number: abort, fail, warn or ignore' },
  grouping: { flags: '--grouping', help: 'group digits as the locale does, which the C locale does not' },
  zero: ZERO_OPTION,
} as const;

type Options = Arguments<typeof OPTIONS>['options'];
type Rounding = (value: number) => number;

const ROUNDINGS: Readonly<Record<string, Rounding>> = {
  'from-zero': (value) => Math.sign(value) * Math.ceil(Math.abs(value)),
  'towards-zero': Math.trunc,
  nearest: (value) => Math.sign(value) * Math.round(Math.abs(value)),
  up: Math.ceil,
  down: Math.floor,
};

const CHOICES = {
  from: ['none', 'auto', 'si', 'iec', 'iec-i'],
  to: ['none', 'si', 'iec', 'iec-i'],
  round: Object.keys(ROUNDINGS),
  invalid: ['abort', 'fail', 'warn', 'ignore'],
} as const;

function choice(options: Options, name: keyof typeof CHOICES): string {
  const chosen = CHOICES[name].find((word) => word.startsWith(options[name] ?? ''));
  if (!chosen) throw new UsageError(`invalid argument '${options[name]}' for '--${name}'`);
  return chosen;
}

const power = (base: number, exponent: number): number => Number(BigInt(base) ** BigInt(exponent));

function unitSize(text: Bytes = '1'): number {
  const size = parseCount(text.replace(/[A-Z]i?$/, '$&B'), 'invalid unit size');
  if (size === 0) throw new CommandError(`invalid unit size: '${text}'`);
  return size;
}

function readNumber(text: Bytes, from: string): { value: number; places: number } {
  const [, digits, fraction = '', letter, binary, rest] =
    /^(-?(?=\.?\d)\d*(?:\.(\d+))?)(?:([KMGTPEZY])(i?))?(.*)$/s.exec(text) ?? [];
  const fail = (message: Bytes): CommandError => new CommandError(message, BAD_NUMBER);
  if (digits === undefined) throw fail(`invalid number: '${text}'`);
  if (digits.length > 27) throw fail(`value too large to be converted: '${text}'`);
  if (letter && from === 'none') throw fail(`rejecting suffix in input: '${text}' (consider using --from)`);
  if (rest && !letter) throw fail(`invalid suffix in input: '${text}'`);
  const stray = (from === 'si' || from === 'iec' ? (binary ?? '') : '') + rest;
  if (stray) throw fail(`invalid suffix in input '${text}': '${stray}'`);
  if (from === 'iec-i' && !binary) throw fail(`missing 'i' suffix in input: '${text}' (e.g Ki/Mi/Gi)`);
  if (!letter) return { value: Number(digits), places: fraction.length };
  return {
    value: Number(digits) * power(binary || from === 'iec' ? 1024 : 1000, SUFFIXES.indexOf(letter) + 1),
    places: 0,
  };
}

/** Multiplying by ten leaves an error in the last bits, which must not decide the rounding. */
function rounded(value: number, places: number, round: Rounding): number {
  const scale = power(10, Math.min(places, 15));
  return Number.isInteger(value) ? value : round(Number((value * scale).toPrecision(15))) / scale;
}

function scaled(
  value: number,
  to: string,
  precision: number | undefined,
  round: Rounding,
): { value: number; places: number; unit: string } {
  const base = to === 'si' ? 1000 : 1024;
  let [size, steps] = [value, 0];
  for (; Math.abs(size) >= base; steps++) size /= base;
  size = rounded(
    size,
    Math.min(precision ?? Number(Math.abs(size) < 10), 3 * steps + Number(precision === undefined)),
    round,
  );
  if (Math.abs(size) >= base) [size, steps] = [size / base, steps + 1];
  if (steps > SUFFIXES.length) throw new CommandError(`value too large to be printed: '${value}'`, BAD_NUMBER);
  const unit = steps === 0 ? '' : SUFFIXES.charAt(steps - 1) + (to === 'iec-i' ? 'i' : '');
  return { value: size, places: precision ?? Number(steps > 0 && Math.abs(size) < 10), unit };
}

/** Gives a function from a number as typed, and the width that it had, to its replacement. */
function converter(options: Options): (text: Bytes, oldWidth: number) => Bytes {
  const { format = '%f', suffix = '', padding = '0' } = options;
  const [, before, flags = '', width, decimals, after] =
    /^([^%]*)%([-'0]*)([1-9]\d*)?(?:\.(\d*))?f([^%]*)$/.exec(format) ?? [];
  if (before === undefined)
    throw new CommandError(`invalid format '${format}', directive must be %[0]['][-][N][.][N]f`);
  if (!/^-?\d+$/.test(padding)) throw new CommandError(`invalid padding value '${padding}'`);
  const [from, to, round = Math.ceil] = [
    choice(options, 'from'),
    choice(options, 'to'),
    ROUNDINGS[choice(options, 'round')],
  ];
  const [fromUnit, toUnit] = [unitSize(options.fromUnit), unitSize(options.toUnit)];
  const precision = decimals === undefined ? undefined : Number(decimals);
  const zeros = flags.includes('0') ? Number(width ?? 0) : 0;
  const columns = width && !zeros ? Number(flags.includes('-') ? `-${width}` : width) : Number(padding);
  return (text, oldWidth) => {
    const read = readNumber(suffix && text.endsWith(suffix) ? text.slice(0, -suffix.length) : text, from);
    const exact = (read.value * fromUnit) / toUnit;
    const plain = {
      value: rounded(exact, precision ?? read.places, round),
      places: precision ?? read.places,
      unit: '',
    };
    const { value, places, unit } = to === 'none' ? plain : scaled(exact, to, precision, round);
    const number = formatNumber({ flags: '0', width: zeros, precision: places, letter: 'f' }, value);
    const layout = { flags: columns < 0 ? '-' : '', width: Math.abs(columns) || oldWidth, letter: 's' };
    return before + formatText(layout, number + unit + suffix) + after;
  };
}

export const numfmt = defineCommand({
  name: 'numfmt',
  summary: 'convert numbers to and from sizes such as 1.5G',
  usage: '[OPTION]... [NUMBER]...',
  options: OPTIONS,
  notSimulated: '--debug',
  *run(proc, { options, operands }): Run {
    const { delimiter, fields = '1', header } = options;
    if ((delimiter?.length ?? 1) !== 1) throw new CommandError('the delimiter must be a single character');
    const ranges = parseRanges(fields === '-' ? '1-' : fields, true);
    const convert = converter(options);
    const onInvalid = choice(options, 'invalid');
    let headersLeft =
      header === undefined || operands.length > 0 ? 0 : wholeNumber(header || '1', 'invalid header value', 1);
    let status = 0;
    const renderField = (field: Bytes, index: number): Bytes => {
      proc.spend(ranges.length);
      if (!ranges.some(([start, end]) => index >= start && index < end)) return field;
      const text = field.replace(/^[ \t]+/, '');
      try {
        const result = convert(text, delimiter === undefined && (index > 0 || text !== field) ? field.length : 0);
        proc.spend(NUMBER_WORK + result.length);
        return result;
      } catch (error) {
        if (!(error instanceof CommandError) || onInvalid === 'abort') throw error;
        if (onInvalid !== 'ignore') proc.warn(error.message);
        if (onInvalid === 'fail') status = BAD_NUMBER;
        return field;
      }
    };
    const render = (line: Bytes, end: Bytes): Bytes => {
      if (headersLeft-- > 0) return line + end;
      return (
        line
          .split(delimiter ?? /(?<=[^ \t])[ \t]/)
          .map(renderField)
          .join(delimiter ?? ' ') + end
      );
    };
    if (operands.length > 0) printEach(proc, operands, (operand) => render(operand, terminatorOf(options)));
    else yield* mapLines(proc, proc.stdin, render, terminatorOf(options));
    return status;
  },
});
