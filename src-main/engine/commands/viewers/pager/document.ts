import type { Proc } from '../../../kernel/proc.ts';
import type { Reader } from '../../../kernel/reader.ts';
import type { Run } from '../../../kernel/run.ts';
import { BYTES_PER_WORK } from '../../../limits.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { newlinesIn } from '../../../text/bytes.ts';
import { type Segment, sizeOf, timesOf } from '../../../world/files/content.ts';

/** A longer line is shown as several. */
const LINE_BYTES = 16 * 1024;
const PATIENCE_MS = 200;
const LINE_WORK = 3;

interface Part {
  segment: Segment;
  start: number;
  end: number;
  newlinesInBody?: number;
}

export interface Line {
  text: Bytes;
  start: number;
  /** Where the next line starts. */
  end: number;
}

/** What has been read of a file or pipe, addressed by byte. Blocks stay blocks, so any part of a huge log is near. */
export class Document {
  size = 0;
  /** The last read found the end. A file may still grow. */
  ended = false;
  readonly #proc: Proc;
  readonly #input: Reader;
  readonly #parts: Part[] = [];
  #rendered: { part: Part; body: Bytes } | undefined;

  constructor(proc: Proc, input: Reader) {
    this.#proc = proc;
    this.#input = input;
  }

  /** Reads until it has `wanted` bytes, the input ends, or a pipe keeps it waiting. */
  *load(wanted = Number.POSITIVE_INFINITY): Run<void> {
    const { stream } = this.#input;
    const ready = (): boolean => stream.readable || stream.unread.length > 0;
    while (this.size < wanted) {
      if (!ready()) yield { ready, wakeAt: this.#proc.world.now + PATIENCE_MS, pace: 'follow' };
      if (!ready()) return;
      const segment = yield* this.#input.segment();
      this.ended = segment === null;
      if (segment === null) return;
      this.#parts.push({ segment, start: this.size, end: this.size + sizeOf(segment) });
      this.size += sizeOf(segment);
    }
  }

  lineAt(start: number): Line {
    let text = '';
    this.#proc.spend(LINE_WORK);
    while (start + text.length < this.size && text.length < LINE_BYTES) {
      const { body, index } = this.#locate(start + text.length);
      const piece = body.slice(index, index + LINE_BYTES - text.length);
      const newline = piece.indexOf('\n');
      if (newline >= 0) return { text: text + piece.slice(0, newline), start, end: start + text.length + newline + 1 };
      this.#proc.spend(1 + piece.length / BYTES_PER_WORK);
      text += piece;
    }
    return { text, start, end: start + text.length };
  }

  /** The start of the line that holds the byte at `offset`. */
  startOfLine(offset: number): number {
    const earliest = Math.max(0, offset - LINE_BYTES + 1);
    for (let end = offset; end > earliest; ) {
      const { body, index } = this.#locate(end - 1);
      const piece = body.slice(Math.max(0, index + 1 - (end - earliest)), index + 1);
      const newline = piece.lastIndexOf('\n');
      if (newline >= 0) return end - piece.length + newline + 1;
      this.#proc.spend(1 + piece.length / BYTES_PER_WORK);
      end -= piece.length;
    }
    return earliest;
  }

  lineNumberAt(offset: number): number {
    let number = 1;
    for (const part of this.#parts) {
      if (part.start >= offset) break;
      this.#proc.spend(1);
      part.newlinesInBody ??= newlinesIn(this.#locate(part.start).body);
      const bodySize = sizeOf(part.segment) / timesOf(part.segment);
      const covered = Math.min(offset, part.end) - part.start;
      number += part.newlinesInBody * Math.floor(covered / bodySize);
      if (offset < part.end) number += newlinesIn(this.#locate(offset).body.slice(0, covered % bodySize));
    }
    return number;
  }

  startOfLineNumber(number: number): number {
    let low = 0;
    for (let high = this.size; low < high; ) {
      const middle = Math.floor((low + high) / 2);
      if (this.lineNumberAt(middle) < number) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** The nearest line that `matches`: from `from` on, or with a `direction` of -1 before it. */
  find(from: number, direction: 1 | -1, matches: (text: Bytes) => boolean): number | undefined {
    let at = from;
    while (direction > 0 ? at < this.size : at > 0) {
      const line = this.lineAt(direction > 0 ? at : this.startOfLine(at - 1));
      if (matches(line.text)) return line.start;
      at = this.#pastRepeats(direction > 0 ? line.end : line.start, from, direction);
    }
    return undefined;
  }

  /** Once a search has seen every line that a block can have, it goes on from the block's far end. */
  #pastRepeats(at: number, from: number, direction: 1 | -1): number {
    if (at >= this.size) return at;
    const { part, body } = this.#locate(at);
    const seen = direction > 0 ? at - Math.max(from, part.start) : Math.min(from, part.end) - at;
    const ahead = direction > 0 ? part.end - at : at - part.start;
    const margin = body.length + LINE_BYTES;
    if (seen < 2 * margin || ahead < margin) return at;
    return at + direction * body.length * Math.floor((ahead - margin) / body.length);
  }

  #locate(offset: number): { part: Part; body: Bytes; index: number } {
    if (!this.#rendered || offset < this.#rendered.part.start || offset >= this.#rendered.part.end) {
      this.#proc.spend(this.#parts.length / BYTES_PER_WORK);
      const part = this.#parts.find(({ end }) => offset < end);
      if (!part) throw new Error(`offset ${offset} has not been read`);
      this.#rendered = { part, body: this.#input.bodyOf(part.segment) };
    }
    const { part, body } = this.#rendered;
    return { part, body, index: (offset - part.start) % body.length };
  }
}
