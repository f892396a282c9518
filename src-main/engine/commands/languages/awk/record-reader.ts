import type { Reader } from '#engine/kernel/reader.ts';
import type { Run } from '#engine/kernel/run.ts';
import type { Bytes } from '#engine/text/bytes.ts';
import { refuseIfTooBig } from '#engine/world/files/content.ts';
import type { Runtime } from './runtime.ts';

const RECORD_WORK = 1;
const COPIED_BYTES_PER_WORK = 256;

/** Cuts a stream into records at RS, which may change between any two of them. */
export class RecordReader {
  readonly #runtime: Runtime;
  readonly #reader: Reader;
  #buffer: Bytes = '';
  #position = 0;
  #ended = false;

  constructor(runtime: Runtime, reader: Reader) {
    this.#runtime = runtime;
    this.#reader = reader;
  }

  /** The next record, if all of it has arrived. */
  buffered(): Bytes | undefined {
    const separator = this.#runtime.setting('RS');
    this.#runtime.spend(RECORD_WORK);
    if (separator === '') while (this.#buffer[this.#position] === '\n') this.#position++;
    const found = this.#findSeparator(separator);
    const { length } = this.#buffer;
    if (!found && !(this.#ended && this.#position < length)) return undefined;
    const [start, end] = found ?? [length, length];
    const record = this.#buffer.slice(this.#position, start);
    this.#runtime.special.RT.value = this.#buffer.slice(start, end);
    this.#position = end;
    return separator === '' && record.endsWith('\n') ? record.slice(0, -1) : record;
  }

  /** The next record, or undefined at the end. */
  *read(): Run<Bytes | undefined> {
    for (;;) {
      const record = this.buffered();
      if (record !== undefined || this.#ended) return record;
      yield* this.#runtime.channels.pause();
      const chunk = yield* this.#reader.chunk();
      this.#ended = chunk === null;
      this.#buffer = this.#buffer.slice(this.#position) + (chunk ?? '');
      this.#position = 0;
      refuseIfTooBig(this.#buffer.length);
      this.#runtime.spend(this.#buffer.length / COPIED_BYTES_PER_WORK);
    }
  }

  close(): void {
    this.#reader.close();
  }

  #findSeparator(separator: Bytes): [start: number, end: number] | undefined {
    if (separator.length <= 1) {
      const literal = separator || '\n\n';
      const start = this.#buffer.indexOf(literal, this.#position);
      return start < 0 ? undefined : [start, start + literal.length];
    }
    const regex = this.#runtime.regex(separator);
    for (let from = this.#position; from < this.#buffer.length; ) {
      const match = regex.exec(this.#buffer, from);
      // A match that touches the end of the buffer may yet grow.
      if (!match || (match.end === this.#buffer.length && !this.#ended)) return undefined;
      if (match.end > match.start) return [match.start, match.end];
      this.#runtime.spend(RECORD_WORK);
      from = match.end + 1;
    }
    return undefined;
  }
}
