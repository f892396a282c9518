import type { Proc } from '#engine/kernel/proc.ts';
import { BYTES_PER_WORK } from '#engine/limits.ts';
import { type Bytes, compareBytes, lowerCase } from '#engine/text/bytes.ts';
import { compileRegex, type Regex } from '#engine/text/regex/index.ts';
import { refuseIfTooBig } from '#engine/world/files/content.ts';
import { Channels } from './channels.ts';
import { formatValues } from './format.ts';
import { MainInput } from './main-input.ts';
import { fieldCountCell, InputRecord } from './record.ts';
import { type Cell, comparableNumber, leadingNumber, scalarIn, type Table, UNSET, type Value } from './values.ts';

const ELEMENT_WORK = 8;
const CACHED_REGEXES = 500;
/** Looking at text shorter than this is part of the price of a step. */
const FREE_BYTES = 256;
const SCANNED_BYTES_PER_WORK = 64;

const DEFAULTS = {
  FS: ' ',
  OFS: ' ',
  RS: '\n',
  ORS: '\n',
  RT: '',
  SUBSEP: '\x1c',
  CONVFMT: '%.6g',
  OFMT: '%.6g',
  FILENAME: '',
  NR: 0,
  FNR: 0,
  RSTART: 0,
  RLENGTH: -1,
  ARGC: 0,
  ARGIND: 0,
  IGNORECASE: 0,
  FPAT: UNSET,
  ARGV: UNSET,
  ENVIRON: UNSET,
  PROCINFO: UNSET,
};

type Special = keyof typeof DEFAULTS;

/** The state of a running program, and the conversions that depend on it. */
export class Runtime {
  readonly proc: Proc;
  readonly special: Record<Special, Cell>;
  readonly record = new InputRecord(this);
  readonly channels: Channels;
  readonly input = new MainInput(this);
  readonly random = { seed: 0, draws: 0 };
  status = 0;
  readonly #globals: Map<string, Cell>;
  readonly #regexes = new Map<Bytes, Regex>();
  #regexesIgnoreCase = false;

  constructor(proc: Proc) {
    this.proc = proc;
    this.channels = new Channels(this);
    this.#globals = new Map(Object.entries(DEFAULTS).map(([name, value]) => [name, { value }]));
    this.special = Object.fromEntries(this.#globals) as Record<Special, Cell>;
    this.#globals.set('NF', fieldCountCell(this));
  }

  spend(work: number): void {
    this.proc.spend(work);
  }

  global(name: string): Cell {
    const cell = this.#globals.get(name) ?? { value: UNSET };
    this.#globals.set(name, cell);
    return cell;
  }

  setting(name: Special): Bytes {
    return this.text(scalarIn(this.special[name]));
  }

  increment(name: 'NR' | 'FNR'): void {
    const cell = this.special[name];
    cell.value = this.number(scalarIn(cell)) + 1;
  }

  /** Referring to an element creates it. */
  element(table: Table, key: Bytes): Cell {
    const known = table.get(key);
    if (known) return known;
    this.spend(ELEMENT_WORK);
    const cell: Cell = { value: UNSET };
    table.set(key, cell);
    return cell;
  }

  /** A value's text, for a caller that will not read through it. */
  peekText(value: Value, format: 'CONVFMT' | 'OFMT' = 'CONVFMT'): Bytes {
    if (typeof value === 'string') return value;
    if (typeof value !== 'number') return value.text;
    if (Number.isInteger(value) && Math.abs(value) < 1e16) return String(value);
    const pattern = this.special[format].value;
    const isUsable = typeof pattern !== 'number' && !(pattern instanceof Map) && !this.text(pattern).includes('s');
    return formatValues(this, isUsable ? this.text(pattern) : DEFAULTS.CONVFMT, [value]);
  }

  text(value: Value, format?: 'OFMT'): Bytes {
    const text = this.peekText(value, format);
    if (text.length > FREE_BYTES) this.spend(text.length / SCANNED_BYTES_PER_WORK);
    return text;
  }

  number(value: Value): number {
    if (typeof value === 'number') return value;
    this.spend(0.5);
    return leadingNumber(this.text(value));
  }

  isTrue(value: Value): boolean {
    if (typeof value === 'number') return value !== 0;
    if (typeof value === 'string') return value !== '';
    const text = this.text(value);
    return (comparableNumber(value) ?? text.length) !== 0;
  }

  /** Negative, zero or positive; NaN if either is. */
  compare(left: Value, right: Value): number {
    const a = this.#comparable(left);
    const b = a === undefined ? undefined : this.#comparable(right);
    if (a !== undefined && b !== undefined) return a === b ? 0 : a - b;
    return compareBytes(this.foldCase(this.text(left)), this.foldCase(this.text(right)));
  }

  foldCase(text: Bytes): Bytes {
    return this.#ignoresCase ? lowerCase(text) : text;
  }

  join(values: readonly Value[], separator: Bytes, format?: 'OFMT'): Bytes {
    const texts = values.map((value) => this.text(value, format));
    const size = texts.reduce((sum, text) => sum + text.length + separator.length, 0);
    refuseIfTooBig(size);
    this.spend(values.length / 4 + size / BYTES_PER_WORK);
    return texts.join(separator);
  }

  /** Throws `RegexError`. */
  regex(source: Bytes): Regex {
    const ignoreCase = this.#ignoresCase;
    if (ignoreCase !== this.#regexesIgnoreCase || this.#regexes.size > CACHED_REGEXES) this.#regexes.clear();
    this.#regexesIgnoreCase = ignoreCase;
    let regex = this.#regexes.get(source);
    if (regex) return regex;
    regex = compileRegex(source, { flavour: 'awk', ignoreCase }, (work) => this.spend(work));
    this.#regexes.set(source, regex);
    return regex;
  }

  get #ignoresCase(): boolean {
    return this.isTrue(scalarIn(this.special.IGNORECASE));
  }

  #comparable(value: Value): number | undefined {
    if (typeof value === 'object') this.spend(0.5 + value.text.length / SCANNED_BYTES_PER_WORK);
    return comparableNumber(value);
  }
}
