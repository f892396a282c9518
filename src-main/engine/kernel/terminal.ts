import type { Prompt } from '#shared/terminal.ts';
import { BYTES_PER_WORK, TERMINAL_BURST_BYTES } from '../limits.ts';
import { type Bytes, decodeUtf8 } from '../text/bytes.ts';
import { block, bodyOf, type Segment, timesOf } from '../world/files/content.ts';
import { sendSignal } from '../world/processes.ts';
import type { Signal } from '../world/signals.ts';
import type { Job } from './job.ts';
import type { Proc } from './proc.ts';
import type { Run } from './run.ts';
import { Stream } from './streams.ts';

const DRAIN_MS = 100;

export type Keystroke =
  | { kind: 'line'; text: Bytes }
  | { kind: 'end-of-file' }
  | { kind: 'key'; key: Bytes }
  | { kind: 'edit'; text: Bytes | undefined; quit: boolean };

export type EditorPrompt = Omit<Extract<Prompt, { kind: 'editor' }>, 'kind'>;

/** Candidates for the word that ends at the cursor, and where that word starts. */
export type Completer = (beforeCursor: Bytes) => { start: number; candidates: Bytes[] };

export interface LineRequest {
  prompt: Bytes;
  program: string;
  /** The command so far is incomplete, so the line belongs to the step that is open. */
  continuation?: boolean;
  /** The exit status of the step that this prompt ends. */
  status?: number;
  complete?: Completer;
}

/** The far end of a terminal: an episode, or the sandbox. */
export interface TerminalOwner {
  output(text: Bytes, fd: 1 | 2): void;
  prompted(prompt: Prompt): void;
  /** A line was taken. Returns the job that it belongs to. */
  lineTaken(text: Bytes, continuation: boolean): Job;
  /** The open step is over. Returns what it costs on the clock, in milliseconds. */
  stepEnding(): number;
  stepEnded(status: number): void;
}

class TerminalStream extends Stream {
  constructor(terminal: Terminal) {
    super();
    this.terminal = terminal;
  }

  override get congested(): boolean {
    return this.terminal?.congested ?? false;
  }
}

export class Terminal {
  readonly name: string;
  /** A person is at it. An agent or a script gets no colours or full screens, and never has to press Ctrl-D. */
  attended: boolean;
  readonly stream: Stream = new TerminalStream(this);
  readonly errorStream: Stream = new TerminalStream(this);
  columns = 120;
  rows = 32;
  prompt: Prompt = { kind: 'busy' };
  completer: Completer | undefined;
  /** What has been sent and not yet read. */
  readonly typed: Keystroke[] = [];
  readonly #owner: TerminalOwner;
  /** The shells and other interactive programs that have prompted here, innermost last. */
  #leaders: Proc[] = [];
  #burstBytes = 0;
  #burstAt = 0;
  /** What is left of a repeated block that is too big to show at once. */
  #backlog: Segment[] = [];

  constructor(name: string, attended: boolean, owner: TerminalOwner) {
    this.name = name;
    this.attended = attended;
    this.#owner = owner;
  }

  get congested(): boolean {
    return this.attended && this.#burstBytes >= TERMINAL_BURST_BYTES;
  }

  get leaders(): readonly Proc[] {
    this.#leaders = this.#leaders.filter((proc) => !proc.exit);
    return this.#leaders;
  }

  get leader(): Proc | undefined {
    return this.leaders.at(-1);
  }

  /** The innermost interactive program and what it is running, apart from background jobs. */
  get foreground(): Proc[] {
    const { leader } = this;
    const isLed = (proc: Proc | null): boolean => proc !== null && (proc === leader || isLed(proc.parent));
    return leader?.machine.procs.filter((proc) => !proc.background && proc.terminal === this && isLed(proc)) ?? [];
  }

  signal(signal: Signal): void {
    this.typed.length = 0;
    this.#backlog = [];
    this.#burstBytes = 0;
    for (const proc of this.foreground) sendSignal(proc.host, proc.process.pid, signal);
  }

  show(writer: Proc, stream: Stream, segment: Segment): void {
    if (writer.world.now > this.#burstAt && this.#backlog.length === 0) this.#burstBytes = 0;
    this.#burstAt = writer.world.now;
    if (this.#backlog.length > 0) this.#backlog.push(segment);
    else this.#send(writer, segment, stream === this.errorStream ? 2 : 1);
  }

  /** A flood reaches a person at the pace of the clock, which leaves them time to press Ctrl-C. */
  *drain(writer: Proc): Run<void> {
    while (this.congested) {
      yield* writer.sleep(DRAIN_MS, 'follow');
      this.#burstBytes = 0;
      while (this.#backlog.length > 0 && !this.congested) this.#send(writer, this.#backlog.shift() ?? '', 1);
    }
  }

  /** Prompts for a line, as a shell or `psql` does. Gives null for Ctrl-D; Ctrl-C throws `Signalled`. */
  *readLine(reader: Proc, request: LineRequest): Run<Bytes | null> {
    const { program, continuation = false } = request;
    if (this.leader !== reader) this.#leaders.push(reader);
    yield* this.drain(reader);
    if (!continuation) {
      const costMs = this.#owner.stepEnding();
      if (costMs > 0) yield* reader.sleep(costMs, 'instant');
      this.#owner.stepEnded(request.status ?? 0);
    }
    this.completer = request.complete;
    return yield* this.#takeLine(reader, { kind: 'line', text: decodeUtf8(request.prompt), program, continuation });
  }

  /** What `cat` or `read` get from a terminal. Where nobody is there to type, the input has ended. */
  *readTyped(reader: Proc, prompt = ''): Run<Bytes | null> {
    if (!this.attended || reader.background) return null;
    this.completer = undefined;
    const request: Prompt = { kind: 'line', text: decodeUtf8(prompt), program: 'input', continuation: true };
    const line = yield* this.#takeLine(reader, request);
    return line === null ? null : `${line}\n`;
  }

  /** One key for a full-screen program, or null after `withinMs` or when the terminal changes size. */
  *readKey(reader: Proc, withinMs?: number): Run<Bytes | null> {
    const { columns, rows } = this;
    const wakeAt = withinMs === undefined ? undefined : reader.world.now + withinMs;
    // The prompt stays as it is between keys, so that a key pressed during a redraw is still sent as a key.
    if (this.prompt.kind !== 'keys') this.#ask({ kind: 'keys' });
    const ready = (): boolean => this.typed.length > 0 || this.columns !== columns || this.rows !== rows;
    yield { ready, wakeAt, pace: 'follow' };
    reader.job.refill();
    const typed = this.typed.shift();
    if (typed?.kind === 'end-of-file') return '\x04';
    return typed?.kind === 'key' ? typed.key : null;
  }

  /** A full-screen program calls this as it ends. */
  stopReadingKeys(): void {
    if (this.prompt.kind === 'keys') this.#ask({ kind: 'busy' });
  }

  /** Shows an editor until the player saves or quits. The prompt's strings are text, not bytes. */
  *edit(prompt: EditorPrompt): Run<{ text: Bytes | undefined; quit: boolean }> {
    const typed = yield* this.#answerTo({ kind: 'editor', ...prompt }, ['edit']);
    return typed.kind === 'edit' ? typed : { text: undefined, quit: true };
  }

  #ask(prompt: Prompt): void {
    this.prompt = prompt;
    this.#owner.prompted(prompt);
  }

  *#answerTo(prompt: Prompt, accepted: readonly Keystroke['kind'][]): Run<Keystroke> {
    this.#ask(prompt);
    try {
      for (;;) {
        const typed = this.typed.shift();
        if (typed && accepted.includes(typed.kind)) return typed;
        if (!typed) yield { ready: () => this.typed.length > 0 };
      }
    } finally {
      this.#ask({ kind: 'busy' });
    }
  }

  *#takeLine(reader: Proc, prompt: Extract<Prompt, { kind: 'line' }>): Run<Bytes | null> {
    const typed = yield* this.#answerTo(prompt, ['line', 'end-of-file']);
    if (typed.kind !== 'line') return null;
    const job = this.#owner.lineTaken(typed.text, prompt.continuation);
    for (const proc of reader.machine.procs) {
      if (proc.terminal === this && !proc.background) proc.job = job;
    }
    return typed.text;
  }

  #send(writer: Proc, segment: Segment, fd: 1 | 2): void {
    const body = bodyOf(segment);
    const fitting = this.attended ? Math.ceil(TERMINAL_BURST_BYTES / body.length) : Number.POSITIVE_INFINITY;
    const times = Math.min(timesOf(segment), fitting);
    if (times < timesOf(segment)) this.#backlog.unshift(block(body, timesOf(segment) - times));
    writer.spend((body.length * times) / BYTES_PER_WORK);
    this.#burstBytes += body.length * times;
    this.#owner.output(body.repeat(times), fd);
  }

  /** Says something from the simulator itself, at no cost to any job. */
  notify(text: Bytes): void {
    this.#owner.output(text, 2);
  }
}
