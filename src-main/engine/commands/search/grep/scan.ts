import type { Proc } from '../../../kernel/proc.ts';
import type { Reader } from '../../../kernel/reader.ts';
import type { Run } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { block, refuseIfTooBig } from '../../../world/files/content.ts';
import { type Batch, Batches } from './batches.ts';
import { formatLine, formatSeparator, type Line } from './format.ts';
import type { Settings } from './settings.ts';

const PRINTED_ROW_WORK = 2;

/** Searches one input, and prints its lines if that is the report that was asked for. */
export class Scan {
  count = 0;
  /** A line was selected but not shown, because the file is binary. */
  binaryMatch = false;
  readonly #proc: Proc;
  readonly #settings: Settings;
  readonly #name: Bytes | undefined;
  #prints: boolean;
  #wanted: number;
  #number = 0;
  #offset = 0;
  /** The line last printed: undefined if none has been, and -1 if it was in an earlier file. */
  #lastPrinted: number | undefined;
  #afterLeft = 0;
  #recent: Line[] = [];
  #output = '';

  constructor(proc: Proc, settings: Settings, name: Bytes | undefined, followsOutput: boolean) {
    const { report, maxCount } = settings;
    this.#proc = proc;
    this.#settings = settings;
    this.#name = name;
    this.#prints = report === 'lines';
    this.#wanted = report === 'lines' || report === 'count' ? maxCount : Math.min(1, maxCount);
    this.#lastPrinted = followsOutput ? -1 : undefined;
  }

  get #isDone(): boolean {
    return this.count >= this.#wanted && this.#afterLeft === 0;
  }

  *read(input: Reader): Run<void> {
    const batches = new Batches(this.#proc, input, this.#settings);
    while (!this.#isDone) {
      const batch = yield* batches.next();
      if (!batch) return;
      if (batches.isBinary && this.#settings.binaryFiles === 'without-match') {
        this.count = 0;
        return;
      }
      if (batches.isBinary && this.#prints) this.#stopPrinting();
      yield* this.#search(batch);
    }
    this.binaryMatch = this.#settings.report === 'lines' && !this.#prints;
  }

  #stopPrinting(): void {
    this.#prints = false;
    this.#afterLeft = 0;
    this.#wanted = this.count + 1;
  }

  /** The pattern is tried once for each line of the batch, however often the batch repeats. */
  *#search(batch: Batch): Run<void> {
    const selected: boolean[] = [];
    for (let left = batch.times; left > 0 && !this.#isDone; ) {
      const countBefore = this.count;
      const output = this.#pass(batch, selected);
      const skipped = this.#skippable(batch, --left, this.count - countBefore, output);
      this.#proc.print(skipped > 0 ? block(output, 1 + skipped) : output);
      this.count += (this.count - countBefore) * skipped;
      this.#number += batch.lines.length * skipped;
      this.#offset += batch.size * skipped;
      left -= skipped;
      if (left > 0) this.#proc.spend(batch.lines.length);
      if (this.#proc.shouldPause) yield* this.#proc.pause();
    }
  }

  /** How many of the repeats that are left would do just what the last one did. */
  #skippable(batch: Batch, left: number, found: number, output: Bytes): number {
    const { lineNumber, byteOffset, separator, before, after } = this.#settings;
    const hasContext = this.#prints && (separator !== undefined || before + after > 0);
    if (this.#isDone || this.#afterLeft > 0 || (output !== '' && (lineNumber || byteOffset))) return 0;
    if (hasContext && (found > 0 || output !== '')) return 0;
    if (hasContext) return Math.max(0, left - Math.ceil(before / batch.lines.length));
    return found === 0 ? left : Math.min(left, Math.floor((this.#wanted - this.count) / found));
  }

  #pass({ lines }: Batch, selected: boolean[]): Bytes {
    const { regex, invert } = this.#settings;
    this.#output = '';
    for (let index = 0; index < lines.length && !this.#isDone; index++) {
      const text = lines[index] ?? '';
      selected[index] ??= regex.test(text) !== invert;
      const isSelected = selected[index] === true && this.count < this.#wanted;
      if (isSelected) this.count++;
      this.#number++;
      if (this.#prints) this.#consider({ text, number: this.#number, offset: this.#offset }, isSelected);
      this.#offset += text.length + 1;
    }
    return this.#output;
  }

  #consider(line: Line, isSelected: boolean): void {
    const { before, after } = this.#settings;
    if (isSelected) {
      for (const earlier of this.#recent.slice(-before)) this.#show(earlier, false);
      this.#show(line, true);
      this.#recent = [];
      this.#afterLeft = after;
    } else if (this.#afterLeft > 0) {
      this.#show(line, false);
      this.#afterLeft--;
    } else if (before > 0 && this.#recent.push(line) > 2 * before) {
      this.#recent = this.#recent.slice(-before);
    }
  }

  #show(line: Line, isSelected: boolean): void {
    const startsGroup = this.#lastPrinted !== undefined && this.#lastPrinted !== line.number - 1;
    if (startsGroup) this.#output += formatSeparator(this.#settings);
    this.#lastPrinted = line.number;
    for (const row of formatLine(this.#settings, this.#name, line, isSelected)) {
      this.#proc.spend(PRINTED_ROW_WORK);
      this.#output += row;
      refuseIfTooBig(this.#output.length);
    }
  }
}
