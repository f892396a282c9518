import { defineCommand } from '../../kernel/command.ts';
import { type Arguments, parseArguments, UsageError } from '../../kernel/options.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { BYTES_PER_WORK, PIPE_BYTES } from '../../limits.ts';
import type { Bytes } from '../../text/bytes.ts';
import { formatNumber, layoutOf, parseFormat } from '../../text/printf.ts';
import { refuseExtra } from './input.ts';

const FORMAT_WORK = 15;
const NEGATIVE = /^-[\d.]/;

const OPTIONS = {
  format: { flags: '-f --format', value: 'FORMAT', help: 'a printf format with one %e, %f or %g' },
  separator: { flags: '-s --separator', value: 'TEXT', help: 'what stands between numbers, instead of a newline' },
  equalWidth: { flags: '-w --equal-width', help: 'pad with zeros to one width' },
} as const;

/** Exactly `units` divided by ten to the `places`, so that steps of 0.1 do not drift. */
interface Decimal {
  units: bigint;
  places: number;
  /** As typed, without the fraction. */
  width: number;
}

function parseDecimal(text: Bytes): Decimal {
  const [, sign, whole = '', fraction = '', exponent] =
    /^ *(?:\+|(-))?(\d{0,400})(?:\.(\d{0,400}))?(?:e([-+]?\d{1,3}))?$/i.exec(text) ?? [];
  if (whole + fraction === '') throw new UsageError(`invalid floating point argument: '${text}'`);
  const places = fraction.length - Number(exponent ?? 0);
  const units = BigInt(`${sign ?? ''}${whole}${fraction}${'0'.repeat(Math.max(0, -places))}`);
  const width = (sign ? 1 : 0) + Math.max(1, whole.length + Number(exponent ?? 0));
  return { units, places: Math.max(0, places), width };
}

const unitsAt = (places: number, number: Decimal): bigint => number.units * 10n ** BigInt(places - number.places);

function decimalText(units: bigint, places: number, width: number): Bytes {
  const sign = units < 0n ? '-' : '';
  const digits = String(sign ? -units : units).padStart(Math.max(1, width - sign.length) + places, '0');
  return places === 0 ? sign + digits : `${sign}${digits.slice(0, -places)}.${digits.slice(-places)}`;
}

function formatter(format: Bytes): (value: number) => Bytes {
  const pieces = parseFormat(format);
  const [conversion, another] = pieces.filter((piece) => typeof piece !== 'string');
  if (!conversion) throw new CommandError(`format '${format}' has no % directive`);
  if (!conversion.letter) throw new CommandError(`format '${format}' ends in %`);
  const unknown = conversion.source.includes('*') ? '*' : /[^efg]/i.exec(conversion.letter)?.[0];
  if (unknown) throw new CommandError(`format '${format}' has unknown %${unknown} directive`);
  if (another) throw new CommandError(`format '${format}' has too many % directives`);
  const layout = layoutOf(conversion, () => 0);
  return (value) => pieces.map((piece) => (typeof piece === 'string' ? piece : formatNumber(layout, value))).join('');
}

/** A negative number ends the options, unless it is the value of one. */
function readArguments(words: readonly Bytes[]): Arguments<typeof OPTIONS> {
  const end = words.findIndex(
    (word, at) =>
      word === '--' ||
      ((NEGATIVE.test(word) || !word.startsWith('-')) && !/^-(w*[fs]|-[fs][a-z]*)$/.test(words[at - 1] ?? '')),
  );
  const marked = end < 0 || words[end] === '--' ? words : words.toSpliced(end, 0, '--');
  return parseArguments({ options: OPTIONS }, ['seq', ...marked]);
}

function* numbers({ options, operands }: Arguments<typeof OPTIONS>): Iterable<Bytes> {
  const [first, step] = [parseDecimal(operands.slice(0, -1)[0] ?? '1'), parseDecimal(operands.slice(0, -1)[1] ?? '1')];
  const last = /^inf(inity)?$/i.test(operands.at(-1) ?? '') ? undefined : parseDecimal(operands.at(-1) ?? '');
  if (step.units === 0n) throw new UsageError(`invalid Zero increment value: '${operands[1]}'`);
  const places = Math.max(first.places, step.places);
  const finest = Math.max(places, last?.places ?? 0);
  const span = last && unitsAt(finest, last) - unitsAt(finest, first);
  if (span !== undefined && span * step.units < 0n) return;
  const count = span === undefined ? Number.POSITIVE_INFINITY : Number(span / unitsAt(finest, step)) + 1;
  const width = options.equalWidth ? Math.max(first.width, last?.width ?? 0) : 0;
  const format = options.format === undefined ? undefined : formatter(options.format);
  const stride = unitsAt(places, step);
  for (let units = unitsAt(places, first), done = 0; done < count; units += stride, done++) {
    const text = decimalText(units, places, width);
    yield format ? format(Number(text)) : text;
  }
}

export const seq = defineCommand({
  name: 'seq',
  summary: 'print a sequence of numbers',
  usage: '[OPTION]... [FIRST [STEP]] LAST',
  options: OPTIONS,
  parsing: 'raw',
  *run(proc, raw): Run {
    const args = readArguments(raw.operands);
    const { format, equalWidth, separator = '\n' } = args.options;
    if (args.operands.length === 0) throw new UsageError('missing operand');
    refuseExtra(args.operands, 3);
    if (format !== undefined && equalWidth) {
      throw new UsageError('format string may not be specified when printing equal width strings');
    }
    let output: Bytes | undefined;
    for (const text of numbers(args)) {
      proc.spend((format ? FORMAT_WORK : 1) + text.length / BYTES_PER_WORK);
      output = output === undefined ? text : output + separator + text;
      if (output.length < PIPE_BYTES) continue;
      proc.print(output);
      output = '';
      yield* proc.pause();
    }
    if (output !== undefined) proc.print(`${output}\n`);
    return 0;
  },
});
