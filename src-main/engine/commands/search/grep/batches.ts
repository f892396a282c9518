import type { Proc } from '../../../kernel/proc.ts';
import type { Reader } from '../../../kernel/reader.ts';
import type { Run } from '../../../kernel/run.ts';
import { BYTES_PER_WORK } from '../../../limits.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { block, refuseIfTooBig, timesOf } from '../../../world/files/content.ts';
import type { Settings } from './settings.ts';

/** Whole lines that stand `times` times in a row, and take `size` bytes each time. */
export interface Batch {
  lines: Bytes[];
  size: number;
  times: number;
}

/** Cuts a stream into batches, keeping a repeated block as one even where its body ends in the middle of a line. */
export class Batches {
  /** A zero byte has been seen. From then on it ends lines too, as in GNU grep. */
  isBinary = false;
  readonly #proc: Proc;
  readonly #input: Reader;
  readonly #settings: Settings;
  #unfinished = '';

  constructor(proc: Proc, input: Reader, settings: Settings) {
    this.#proc = proc;
    this.#input = input;
    this.#settings = settings;
  }

  *next(): Run<Batch | null> {
    const input = this.#input;
    for (let segment = yield* input.segment(); segment !== null; segment = yield* input.segment()) {
      const raw = input.bodyOf(segment);
      const body = this.#withoutZeros(raw);
      const times = timesOf(segment);
      const end = body.lastIndexOf(this.#settings.terminator);
      if (end < 0) {
        refuseIfTooBig(this.#unfinished.length + body.length * times);
        this.#proc.spend((body.length * times) / BYTES_PER_WORK);
        this.#unfinished += body.repeat(times);
        continue;
      }
      const text = this.#unfinished + body.slice(0, end);
      const repeats = this.#unfinished === body.slice(end + 1);
      this.#unfinished = body.slice(end + 1);
      if (!repeats && times > 1) input.unread(block(raw, times - 1));
      return this.#batchOf(text, repeats ? times : 1);
    }
    const last = this.#unfinished;
    this.#unfinished = '';
    return last === '' ? null : this.#batchOf(last, 1);
  }

  #batchOf(text: Bytes, times: number): Batch {
    const lines = text.split(this.#settings.terminator);
    this.#proc.spend(lines.length);
    return { lines, size: text.length + 1, times };
  }

  #withoutZeros(body: Bytes): Bytes {
    const { binaryFiles, terminator } = this.#settings;
    if (binaryFiles === 'text' || terminator === '\0' || !body.includes('\0')) return body;
    this.isBinary = true;
    return body.replaceAll('\0', '\n');
  }
}
