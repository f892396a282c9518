import type { Proc } from '#engine/kernel/proc.ts';
import type { Reader } from '#engine/kernel/reader.ts';
import type { Run } from '#engine/kernel/run.ts';
import { type Bytes, decodeUtf8 } from '#engine/text/bytes.ts';
import { attempt, SystemError } from '#engine/world/errno.ts';
import { refuseIfTooBig } from '#engine/world/files/content.ts';
import type { Json } from './json.ts';
import { JsonError, JsonReader } from './json-reader.ts';

interface Position {
  file: string | null;
  /** How many whole lines of the file had been read. */
  line: number;
}

/** The values of the input files, read in batches and handed out one by one. */
export class Inputs {
  /** Where the last value that was handed out ended. */
  position: Position = { file: null, line: 0 };
  /** Whether a file could not be read. */
  incomplete = false;
  readonly #proc: Proc;
  readonly #paths: Bytes[];
  readonly #mode: { raw: boolean; slurp: boolean };
  readonly #parser: JsonReader;
  #ready: (Position & { value: Json | JsonError })[] = [];
  #taken = 0;
  readonly #slurped: Json[] = [];
  #slurpedText: Bytes = '';
  #reader: Reader | undefined;
  readonly #reached: Position = { file: null, line: 0 };
  #ended = false;

  constructor(proc: Proc, paths: readonly Bytes[], mode: { raw: boolean; slurp: boolean }) {
    this.#proc = proc;
    this.#paths = paths.length > 0 ? paths.toReversed() : ['-'];
    this.#mode = mode;
    this.#parser = new JsonReader(
      (work) => proc.spend(work),
      (value) => (mode.slurp ? this.#slurped.push(value) : this.#offer(value)),
    );
  }

  /** The next value that has been read. Throws `JsonError` on reaching a fault in the input. */
  take(): Json | undefined {
    const next = this.#ready[this.#taken];
    if (!next) return undefined;
    this.#taken++;
    this.position = next;
    if (next.value instanceof JsonError) throw next.value;
    return next.value;
  }

  /** Reads another batch. Says whether there may be anything new to take. */
  *readMore(): Run<boolean> {
    if (this.#ended) return false;
    if (this.#taken === this.#ready.length) [this.#ready, this.#taken] = [[], 0];
    try {
      this.#reader ??= this.#openNext();
      if (this.#reader) yield* this.#readBatch(this.#reader);
      else this.#finish();
    } catch (error) {
      if (!(error instanceof JsonError)) throw error;
      this.#offer(error);
      this.#ended = true;
    }
    return true;
  }

  #offer(value: Json | JsonError): void {
    this.#proc.spend(1);
    this.#ready.push({ file: this.#reached.file, line: this.#reached.line, value });
  }

  #openNext(): Reader | undefined {
    for (let path = this.#paths.pop(); path !== undefined; path = this.#paths.pop()) {
      const reader = attempt(() => this.#proc.open(path));
      this.#reached.file = path === '-' ? '<stdin>' : decodeUtf8(path);
      this.#reached.line = 0;
      if (!(reader instanceof SystemError)) return reader;
      this.#complain(`Could not open file ${path}: ${reader.message}`);
    }
    return undefined;
  }

  *#readBatch(reader: Reader): Run<void> {
    let lines: Bytes[] | null = null;
    try {
      lines = yield* reader.lines();
    } catch (error) {
      if (!(error instanceof SystemError)) throw error;
      this.#complain(`Could not read input: ${error.message}`);
    }
    for (const line of lines ?? []) this.#readLine(line, reader.unterminated ? '' : '\n');
    if (lines) return;
    reader.close();
    this.#reader = undefined;
  }

  #readLine(line: Bytes, newline: Bytes): void {
    this.#reached.line += newline.length;
    if (!this.#mode.raw) this.#parser.read(line + newline);
    else if (this.#mode.slurp) this.#slurpedText += line + newline;
    else this.#offer(decodeUtf8(line));
    refuseIfTooBig(this.#slurpedText.length);
  }

  #finish(): void {
    this.#ended = true;
    this.#parser.end();
    if (this.#mode.slurp) this.#offer(this.#mode.raw ? decodeUtf8(this.#slurpedText) : this.#slurped);
  }

  #complain(message: Bytes): void {
    this.#proc.warn(`error: ${message}`);
    this.incomplete = true;
  }
}
