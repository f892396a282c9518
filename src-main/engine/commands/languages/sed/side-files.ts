import type { Proc } from '../../../kernel/proc.ts';
import type { Reader } from '../../../kernel/reader.ts';
import type { Run } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { attempt, SystemError } from '../../../world/errno.ts';
import { must } from '../../operands.ts';
import { Output } from './output.ts';
import { IO_FAILURE, type SedCommand } from './script.ts';

const OPEN_WORK = 30;

/** The files that a script names itself, with `r`, `R`, `w` and `W`. One that cannot be read counts as empty. */
export class SideFiles {
  readonly #proc: Proc;
  readonly #outputs = new Map<Bytes, Output>();
  readonly #readers = new Map<Bytes, Reader | undefined>();

  /** Every file to write is emptied before the first line is read. */
  constructor(proc: Proc, commands: readonly SedCommand[], standardOutput: Output) {
    this.#proc = proc;
    this.#outputs.set('/dev/stdout', standardOutput);
    for (const { action } of commands) {
      if (action.name === 'w' || action.name === 'W') this.output(action.text);
      if (action.name === 's' && action.substitution.writesTo) this.output(action.substitution.writesTo);
    }
  }

  output(path: Bytes): Output {
    const known = this.#outputs.get(path);
    if (known) return known;
    const stream = must(`couldn't open file ${path}`, () => this.#proc.openToWrite(path, 'truncate'), IO_FAILURE);
    const output = new Output(this.#proc, stream, path);
    this.#outputs.set(path, output);
    return output;
  }

  flush(): void {
    for (const output of this.#outputs.values()) output.flush();
  }

  *copy(path: Bytes, output: Output): Run<void> {
    const reader = this.#open(path);
    if (!reader) return;
    for (let segment = yield* reader.segment(); segment !== null; segment = yield* reader.segment())
      output.copy(segment);
    reader.close();
  }

  *nextLine(path: Bytes, terminator: Bytes): Run<Bytes | undefined> {
    if (!this.#readers.has(path)) this.#readers.set(path, this.#open(path));
    const reader = this.#readers.get(path);
    const line = reader ? yield* reader.line(terminator) : null;
    if (line === null) return undefined;
    return reader?.unterminated ? line : line + terminator;
  }

  #open(path: Bytes): Reader | undefined {
    this.#proc.spend(OPEN_WORK);
    if (this.#proc.files.peek(path)?.kind === 'directory') return undefined;
    const reader = attempt(() => this.#proc.open(path));
    return reader instanceof SystemError ? undefined : reader;
  }
}
