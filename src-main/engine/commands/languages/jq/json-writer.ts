import { BYTES_PER_WORK } from '#engine/limits.ts';
import { refuseIfTooBig } from '#engine/world/files/content.ts';
import { deeper, isContainer, type Json, type JsonObject, type Spend, sortedKeys } from './json.ts';

export interface Style {
  /** One level of indentation. Without it, all is on one line. */
  indent?: string;
  sortKeys?: boolean;
  ascii?: boolean;
  colour?: boolean;
  /** Gives up soon after this many characters. */
  most?: number;
}

const RESET = '\x1b[0m';
const COLOURS = {
  null: '\x1b[1;30m',
  plain: '\x1b[0;39m',
  string: '\x1b[0;32m',
  container: '\x1b[1;39m',
  key: '\x1b[34;1m',
};
const PADDING_ZEROS = 15;

function numberText(value: number): string {
  if (Number.isNaN(value)) return 'null';
  if (Object.is(value, -0)) return '-0';
  const size = Math.abs(value);
  if (size === 0 || (size >= 1e-4 && size < 1e16)) return String(value);
  const [mantissa = '', exponent = ''] = (Math.sign(value) * Math.min(size, Number.MAX_VALUE))
    .toExponential()
    .split('e');
  const digits = mantissa.replace(/\D/g, '');
  const zeros = Number(exponent) + 1 - digits.length;
  if (size > 1 && zeros <= PADDING_ZEROS) return `${value < 0 ? '-' : ''}${digits}${'0'.repeat(zeros)}`;
  return `${mantissa}e${exponent.charAt(0)}${exponent.slice(1).padStart(2, '0')}`;
}

class Writer {
  text = '';
  readonly #spend: Spend;
  readonly #style: Style;

  constructor(spend: Spend, style: Style) {
    this.#spend = spend;
    this.#style = style;
  }

  write(value: Json, depth: number): void {
    this.#spend(isContainer(value) ? 5 : 1.5);
    if (isContainer(value)) this.#container(value, depth);
    else if (typeof value === 'string') this.#string(COLOURS.string, value);
    else if (typeof value === 'number') this.text += this.#code(COLOURS.plain) + numberText(value);
    else this.text += this.#code(value === null ? COLOURS.null : COLOURS.plain) + String(value);
    this.text += this.#code(RESET);
    refuseIfTooBig(this.text.length);
  }

  #code(colour: string): string {
    return this.#style.colour ? colour : '';
  }

  #string(colour: string, whole: string): void {
    const text = whole.slice(0, this.#style.most);
    this.#spend(text.length / BYTES_PER_WORK);
    const quoted = JSON.stringify(text).replace(this.#style.ascii ? /[^\0-~]/g : /\x7f/g, (character) => {
      this.#spend(1);
      return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
    });
    this.text += this.#code(colour) + quoted;
  }

  #newLine(depth: number): void {
    if (!this.#style.indent) return;
    this.#spend(depth / 4);
    this.text += `\n${this.#style.indent.repeat(depth)}`;
  }

  #key(key: string): void {
    const [reset, own] = [this.#code(RESET), this.#code(COLOURS.container)];
    this.#spend(1);
    this.text += reset;
    this.#string(COLOURS.key, key);
    this.text += `${reset}${own}${this.#style.indent ? ': ' : ':'}${reset}`;
  }

  #container(container: Json[] | JsonObject, depth: number): void {
    const own = this.#code(COLOURS.container);
    const isArray = Array.isArray(container);
    const keys = !isArray && this.#style.sortKeys ? sortedKeys(this.#spend, container) : container.keys();
    let isEmpty = true;
    this.text += own + (isArray ? '[' : '{');
    for (const key of keys) {
      if (this.text.length > (this.#style.most ?? Infinity)) return;
      if (!isEmpty) this.text += ',';
      isEmpty = false;
      this.#newLine(depth + 1);
      if (typeof key === 'string') this.#key(key);
      this.write((isArray ? container[Number(key)] : container.get(String(key))) ?? null, deeper(depth));
      this.text += own;
    }
    if (!isEmpty) this.#newLine(depth);
    this.text += (isEmpty ? '' : own) + (isArray ? ']' : '}');
  }
}

export function toJson(spend: Spend, value: Json, style: Style = {}): string {
  const writer = new Writer(spend, style);
  writer.write(value, 0);
  return writer.text;
}

export const toText = (spend: Spend, value: Json): string => (typeof value === 'string' ? value : toJson(spend, value));
