import type { Proc } from '../../../kernel/proc.ts';
import { CommandError } from '../../../kernel/run.ts';
import type { Stream } from '../../../kernel/streams.ts';
import { PIPE_BYTES } from '../../../limits.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { attempt, SystemError } from '../../../world/errno.ts';
import type { Segment } from '../../../world/files/content.ts';
import { IO_FAILURE } from './script.ts';

/** Somewhere to write. A line that came without a terminator gets one only if more follows it. */
export class Output {
  readonly #proc: Proc;
  readonly #stream: Stream;
  readonly #name: Bytes;
  #buffer = '';
  #owed = '';

  constructor(proc: Proc, stream: Stream, name: Bytes) {
    this.#proc = proc;
    this.#stream = stream;
    this.#name = name;
  }

  write(text: Bytes): void {
    this.#buffer += this.#owed + text;
    this.#owed = '';
    if (this.#buffer.length >= PIPE_BYTES) this.flush();
  }

  writeLine(text: Bytes, terminator: Bytes, terminated: boolean): void {
    this.write(terminated ? text + terminator : text);
    if (!terminated) this.#owed = terminator;
  }

  /** Copies a segment without expanding it. */
  copy(segment: Segment): void {
    this.write('');
    this.flush();
    this.#send(segment);
  }

  flush(): void {
    const text = this.#buffer;
    this.#buffer = '';
    this.#send(text);
  }

  #send(segment: Segment): void {
    const failure = attempt(() => this.#proc.write(this.#stream, segment));
    if (failure instanceof SystemError) {
      throw new CommandError(`couldn't flush ${this.#name}: ${failure.message}`, IO_FAILURE);
    }
  }
}

const NAMED = new Map([...'\\\x07\b\f\n\r\t\v'].map((char, index) => [char, `\\${'\\abfnrtv'[index]}`]));

/** What the `l` command prints: every byte made visible, in lines of at most `width`. */
export function unambiguous(text: Bytes, width: number): Bytes {
  let result = '';
  let column = 0;
  for (const char of text) {
    const isPrintable = char >= ' ' && char <= '~';
    const shown = NAMED.get(char) ?? (isPrintable ? char : `\\${char.charCodeAt(0).toString(8).padStart(3, '0')}`);
    if (width > 0 && column + shown.length >= width) {
      result += '\\\n';
      column = 0;
    }
    result += shown;
    column += shown.length;
  }
  return `${result}$\n`;
}
