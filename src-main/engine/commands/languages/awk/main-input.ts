import { CommandError, type Run } from '#engine/kernel/run.ts';
import type { Bytes } from '#engine/text/bytes.ts';
import { attempt, SystemError } from '#engine/world/errno.ts';
import { unescapeString } from './escapes.ts';
import { RecordReader } from './record-reader.ts';
import type { Runtime } from './runtime.ts';
import { FAILURE_STATUS } from './syntax.ts';
import { assign, Input, scalarIn, tableIn } from './values.ts';

const OPERAND_WORK = 2;

/** Carries out a `name=value` from the command line. Says whether it was one. */
export function assignOperand(runtime: Runtime, operand: Bytes): boolean {
  const name = /^([A-Za-z_]\w*)=/.exec(operand)?.[1];
  if (name === undefined) return false;
  assign(runtime.global(name), new Input(unescapeString(operand.slice(name.length + 1))));
  return true;
}

/** The records of the files that ARGV names, or of standard input if it names none. */
export class MainInput {
  readonly #runtime: Runtime;
  #current: RecordReader | undefined;
  #nextOperand = 1;
  #openedAny = false;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  /** The next record, if it can be had without waiting. */
  buffered(): Bytes | undefined {
    return this.#counted(this.#current?.buffered());
  }

  *read(): Run<Bytes | undefined> {
    for (;;) {
      this.#current ??= this.#openNext();
      if (!this.#current) return undefined;
      const record = yield* this.#current.read();
      if (record !== undefined) return this.#counted(record);
      this.leaveFile();
    }
  }

  leaveFile(): void {
    this.#current?.close();
    this.#current = undefined;
  }

  #counted(record: Bytes | undefined): Bytes | undefined {
    if (record === undefined) return undefined;
    this.#runtime.increment('NR');
    this.#runtime.increment('FNR');
    return record;
  }

  #openNext(): RecordReader | undefined {
    const runtime = this.#runtime;
    const { ARGV, ARGC, ARGIND } = runtime.special;
    while (this.#nextOperand < runtime.number(scalarIn(ARGC))) {
      runtime.spend(OPERAND_WORK);
      ARGIND.value = this.#nextOperand++;
      const cell = tableIn(ARGV).get(String(ARGIND.value));
      const operand = cell ? runtime.text(scalarIn(cell)) : '';
      if (operand !== '' && !assignOperand(runtime, operand)) return this.#open(operand);
    }
    return this.#openedAny ? undefined : this.#open('-');
  }

  #open(path: Bytes): RecordReader {
    const runtime = this.#runtime;
    const reader = attempt(() => runtime.proc.open(path));
    if (reader instanceof SystemError)
      throw new CommandError(`cannot open ${path} (${reader.message})`, FAILURE_STATUS);
    this.#openedAny = true;
    runtime.special.FILENAME.value = new Input(path);
    runtime.special.FNR.value = 0;
    return new RecordReader(runtime, reader);
  }
}
