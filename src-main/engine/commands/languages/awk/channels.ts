import { LimitError } from '#engine/errors.ts';
import { spawn, waitFor } from '#engine/kernel/exec.ts';
import type { Proc } from '#engine/kernel/proc.ts';
import { Reader } from '#engine/kernel/reader.ts';
import { CommandError, type Run } from '#engine/kernel/run.ts';
import { pipe, type Stream } from '#engine/kernel/streams.ts';
import { AWK_OPEN_FILES, PIPE_BYTES } from '#engine/limits.ts';
import type { Bytes } from '#engine/text/bytes.ts';
import { attempt, SystemError } from '#engine/world/errno.ts';
import { RecordReader } from './record-reader.ts';
import type { Runtime } from './runtime.ts';
import { FAILURE_STATUS } from './syntax.ts';

const OPEN_WORK = 50;

/** What a program has open by name: files and commands, to read or to write. It also buffers standard output. */
export class Channels {
  readonly #runtime: Runtime;
  readonly #proc: Proc;
  readonly #outputs = new Map<Bytes, { stream: Stream; child?: Proc }>();
  readonly #inputs = new Map<Bytes, { reader: RecordReader; child?: Proc }>();
  #unwritten: Bytes = '';

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    this.#proc = runtime.proc;
  }

  print(text: Bytes): void {
    this.#unwritten += text;
    if (this.#unwritten.length >= PIPE_BYTES) this.flush();
  }

  flush(): void {
    const text = this.#unwritten;
    this.#unwritten = '';
    this.#proc.print(text);
  }

  *pause(): Run<void> {
    this.flush();
    yield* this.#proc.pause();
  }

  /** `operator` is `>`, `>>` or `|`. */
  write(operator: string, name: Bytes, text: Bytes): void {
    if (name === '/dev/stdout') {
      this.print(text);
      return;
    }
    this.flush();
    const output = this.#outputs.get(name) ?? this.#openOutput(operator, name);
    this.#outputs.set(name, output);
    this.#proc.write(output.stream, text);
  }

  /** Throws `SystemError` if a file cannot be opened. */
  reader(kind: 'file' | 'command', name: Bytes): RecordReader {
    const known = this.#inputs.get(name);
    if (known) return known.reader;
    this.#makeRoom();
    const { readEnd, writeEnd } = pipe();
    const source = kind === 'file' ? this.#proc.open(name) : new Reader(this.#proc, this.#proc.hold(readEnd));
    const reader = new RecordReader(this.#runtime, source);
    this.#inputs.set(name, kind === 'file' ? { reader } : { reader, child: this.#start(name, [1, writeEnd]) });
    return reader;
  }

  *system(command: Bytes): Run {
    return yield* waitFor(this.#start(command));
  }

  /** Gives a command's exit status, 0 for a file, and -1 if nothing of that name is open. */
  *close(name: Bytes): Run {
    const output = this.#outputs.get(name);
    const input = this.#inputs.get(name);
    this.#outputs.delete(name);
    this.#inputs.delete(name);
    this.flush();
    if (output) this.#proc.release(output.stream);
    input?.reader.close();
    let status = output || input ? 0 : -1;
    for (const child of [output?.child, input?.child]) if (child) status = yield* waitFor(child);
    return status;
  }

  *closeOutputs(): Run<void> {
    this.flush();
    for (const name of this.#outputs.keys()) yield* this.close(name);
  }

  #openOutput(operator: string, name: Bytes): { stream: Stream; child?: Proc } {
    this.#makeRoom();
    if (operator === '|') {
      const { readEnd, writeEnd } = pipe();
      return { child: this.#start(name, [0, readEnd]), stream: this.#proc.hold(writeEnd) };
    }
    const stream = attempt(() => this.#proc.openToWrite(name, operator === '>' ? 'truncate' : 'append'));
    if (!(stream instanceof SystemError)) return { stream };
    throw new CommandError(`cannot open "${name}" for output (${stream.message})`, FAILURE_STATUS);
  }

  #makeRoom(): void {
    this.#proc.spend(OPEN_WORK);
    if (this.#outputs.size + this.#inputs.size < AWK_OPEN_FILES) return;
    throw new LimitError(`more than ${AWK_OPEN_FILES} files and commands are open (the open-file limit); use close()`);
  }

  #start(command: Bytes, ...redirections: [fd: number, stream: Stream][]): Proc {
    this.flush();
    const descriptors = new Map([...this.#proc.descriptors, ...redirections]);
    return spawn(this.#proc, ['/bin/sh', '-c', command], { descriptors });
  }
}
