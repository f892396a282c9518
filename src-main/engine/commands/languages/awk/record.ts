import type { Bytes } from '#engine/text/bytes.ts';
import type { Runtime } from './runtime.ts';
import { splitByContent, splitText } from './splitting.ts';
import { type Cell, Input, RunTimeError, scalarIn, UNSET, type Value } from './values.ts';

/** $0 and its fields. Each is worked out from the other only when it is asked for. */
export class InputRecord {
  readonly #runtime: Runtime;
  #text: Bytes | undefined = '';
  #fields: Value[] | undefined;
  /** FS as it was when the record was read, and OFS as it was when a field last changed. */
  #inputSeparator: Bytes = ' ';
  #outputSeparator: Bytes = ' ';

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  get text(): Bytes {
    this.#text ??= this.#runtime.join(this.#split(), this.#outputSeparator);
    return this.#text;
  }

  set text(text: Bytes) {
    this.#text = text;
    this.#fields = undefined;
    this.#inputSeparator = this.#runtime.setting('FS');
  }

  get fieldCount(): number {
    return this.#split().length;
  }

  set fieldCount(count: number) {
    if (!(count >= 0)) throw new RunTimeError('negative value assigned to NF');
    const fields = this.#split();
    this.#runtime.spend(Math.max(0, count - fields.length));
    while (fields.length < count) fields.push('');
    fields.length = count;
    this.#text = undefined;
    this.#outputSeparator = this.#runtime.setting('OFS');
  }

  field(index: number): Value {
    if (!(index >= 0)) throw new RunTimeError(`negative field index $${index}`);
    return index === 0 ? new Input(this.text) : (this.#split()[index - 1] ?? '');
  }

  setField(index: number, value: Value): void {
    if (index === 0) {
      this.text = this.#runtime.text(value);
      return;
    }
    this.fieldCount = Math.max(index, this.fieldCount);
    this.#split()[index - 1] = value;
  }

  #split(): Value[] {
    this.#fields ??= this.#pieces(this.#text ?? '').map((piece) => new Input(piece));
    return this.#fields;
  }

  #pieces(text: Bytes): Bytes[] {
    const runtime = this.#runtime;
    if (runtime.special.FPAT.value !== UNSET) return splitByContent(text, runtime.regex(runtime.setting('FPAT')));
    // In a paragraph, the end of a line also ends a field.
    const lines = runtime.setting('RS') === '' ? splitText(runtime, text, '\n') : undefined;
    const split = (line: Bytes): Bytes[] => splitText(runtime, line, this.#inputSeparator);
    return lines?.flatMap(split) ?? split(text);
  }
}

export class FieldCell implements Cell {
  readonly #record: InputRecord;
  readonly #index: number;

  constructor(record: InputRecord, index: number) {
    this.#record = record;
    this.#index = index;
  }

  get value(): Value {
    return this.#record.field(this.#index);
  }

  set value(value: Value) {
    this.#record.setField(this.#index, value);
  }
}

export function fieldCountCell(runtime: Runtime): Cell {
  return {
    get value(): Value {
      return runtime.record.fieldCount;
    },
    set value(value: Cell['value']) {
      runtime.record.fieldCount = Math.trunc(runtime.number(scalarIn({ value })));
    },
  };
}
