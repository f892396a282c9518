import { createInterface } from 'node:readline';
import { plainText } from '#shared/escapes.ts';
import type { Input, Prompt } from '#shared/terminal.ts';
import { STDOUT, write } from '../output.ts';
import type { Console, Seat } from './console.ts';

/** No one can press Ctrl-C through a pipe, so it is pressed for them. */
const PATIENCE_MS = 10_000;
const BYTE_ORDER_MARK = /^\ufeff/;

/** Answers each prompt with the next line of standard input, and writes a transcript in plain text. */
export class PipeConsole implements Console {
  readonly #seat: Seat;
  #lines: AsyncIterator<string> | null = null;
  #prompt: Prompt = { kind: 'busy' };
  #reading = false;
  #patience: NodeJS.Timeout | undefined;

  constructor(seat: Seat) {
    this.#seat = seat;
  }

  output(text: string): void {
    write(STDOUT, plainText(text));
  }

  prompt(prompt: Prompt): void {
    this.#prompt = prompt;
    if (this.#lines) this.#answer(this.#lines);
  }

  refused(): void {
    this.prompt(this.#prompt);
  }

  replay(input: Input): void {
    if (input.kind === 'line' && this.#prompt.kind === 'line') this.output(`${this.#prompt.text}${input.text}\n`);
  }

  start(): void {
    this.#lines = createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY })[
      Symbol.asyncIterator
    ]();
    this.#answer(this.#lines);
  }

  close(): void {
    clearTimeout(this.#patience);
    this.#lines = null;
    process.stdin.destroy();
  }

  #answer(lines: AsyncIterator<string>): void {
    const { terminal, send } = this.#seat;
    clearTimeout(this.#patience);
    if (this.#prompt.kind === 'line') {
      if (!this.#reading) void this.#sendNext(lines);
      return;
    }
    this.#patience = setInterval(() => {
      this.output('^C');
      send({ kind: 'signal', terminal, signal: 'INT' });
    }, PATIENCE_MS);
    if (this.#prompt.kind === 'keys') send({ kind: 'key', terminal, key: 'q' });
  }

  async #sendNext(lines: AsyncIterator<string>): Promise<void> {
    this.#reading = true;
    const next = await lines.next();
    this.#reading = false;
    if (!this.#lines) return;
    if (next.done) {
      this.#seat.leave();
      return;
    }
    const input: Input = { kind: 'line', terminal: this.#seat.terminal, text: next.value.replace(BYTE_ORDER_MARK, '') };
    this.replay(input);
    this.#seat.send(input);
  }
}
