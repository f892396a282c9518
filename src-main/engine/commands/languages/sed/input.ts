import type { Proc } from '../../../kernel/proc.ts';
import type { Reader } from '../../../kernel/reader.ts';
import type { Run } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { attempt, SystemError } from '../../../world/errno.ts';
import { IO_FAILURE } from './script.ts';

const UNREADABLE = 2;

/** The lines of some files, as one stream. It reads ahead only when asked whether a line is the last. */
export class Input {
  status = 0;
  lineNumber = 0;
  /** The file of the line that was taken last, and whether that line had a terminator. */
  path = '-';
  terminated = true;
  readonly #proc: Proc;
  readonly #paths: Bytes[];
  readonly #terminator: Bytes;
  #open: { reader: Reader; path: Bytes } | undefined;
  #lines: Bytes[] = [];
  #taken = 0;

  constructor(proc: Proc, paths: readonly Bytes[], terminator: Bytes) {
    this.#proc = proc;
    this.#paths = paths.toReversed();
    this.#terminator = terminator;
  }

  /** Whether there is a line to take without reading. */
  get isReady(): boolean {
    return this.#taken < this.#lines.length;
  }

  /** Reads until there is a line to take, and says whether there is. */
  *fill(): Run<boolean> {
    while (!this.isReady) {
      this.#open ??= this.#openNext();
      if (!this.#open) return false;
      const lines = yield* this.#read(this.#open.reader, this.#open.path);
      if (!lines) this.close();
      this.#lines = lines ?? [];
      this.#taken = 0;
    }
    return true;
  }

  take(): Bytes {
    const line = this.#lines[this.#taken++] ?? '';
    this.lineNumber++;
    this.path = this.#open?.path ?? '-';
    this.terminated = this.isReady || !this.#open?.reader.unterminated;
    return line;
  }

  /** What was not taken is left for the next reader of a shared stream. */
  close(): void {
    const reader = this.#open?.reader;
    const ending = reader?.unterminated ? '' : this.#terminator;
    if (this.isReady) reader?.unread(this.#lines.slice(this.#taken).join(this.#terminator) + ending);
    reader?.close();
    this.#open = undefined;
  }

  *#read(reader: Reader, path: Bytes): Run<Bytes[] | null> {
    try {
      return yield* reader.lines(this.#terminator);
    } catch (error) {
      if (!(error instanceof SystemError)) throw error;
      this.#proc.warn(`read error on ${path}: ${error.message}`);
      this.status = IO_FAILURE;
      return null;
    }
  }

  #openNext(): { reader: Reader; path: Bytes } | undefined {
    for (let path = this.#paths.pop(); path !== undefined; path = this.#paths.pop()) {
      const reader = attempt(() => this.#proc.open(path));
      if (!(reader instanceof SystemError)) return { reader, path };
      this.#proc.warn(`can't read ${path}: ${reader.message}`);
      this.status = UNREADABLE;
    }
    return undefined;
  }
}
