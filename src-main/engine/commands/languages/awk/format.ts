import { BYTES_PER_WORK } from '#engine/limits.ts';
import type { Bytes } from '#engine/text/bytes.ts';
import { type Conversion, formatNumber, formatText, layoutOf, parseFormat } from '#engine/text/printf.ts';
import { refuseIfTooBig } from '#engine/world/files/content.ts';
import type { Runtime } from './runtime.ts';
import { comparableNumber, RunTimeError, type Value } from './values.ts';

const CONVERSION_WORK = 8;

function convert(runtime: Runtime, conversion: Conversion, next: () => Value): Bytes {
  if (!/^[cdiouxXeEfFgGs]$/.test(conversion.letter)) return conversion.source;
  const layout = layoutOf(conversion, () => runtime.number(next()));
  const value = next();
  runtime.spend(CONVERSION_WORK);
  if (layout.letter === 's') return formatText(layout, runtime.text(value));
  if (layout.letter !== 'c') {
    runtime.spend(layout.precision ?? 0);
    return formatNumber(layout, runtime.number(value));
  }
  const text = runtime.text(value);
  const code = comparableNumber(value);
  return formatText(layout, code === undefined ? text : String.fromCharCode(code & 0xff));
}

export function formatValues(runtime: Runtime, format: Bytes, values: readonly Value[]): Bytes {
  let used = 0;
  const next = (): Value => {
    const value = values[used++];
    if (value === undefined) throw new RunTimeError(`not enough arguments passed to printf("${format}")`);
    return value;
  };
  runtime.spend(format.length / 2);
  let text = '';
  for (const piece of parseFormat(format)) {
    const converted = typeof piece === 'string' ? piece : convert(runtime, piece, next);
    runtime.spend(converted.length / BYTES_PER_WORK);
    text += converted;
    refuseIfTooBig(text.length);
  }
  return text;
}
