import { DecodeUTF8 } from 'fflate';
import type { LiveEvent } from '#shared/events.ts';
import { STEP_OUTPUT_BYTES } from '#shared/limits.ts';
import type { Seat } from '#shared/team.ts';
import type { Prompt } from '#shared/terminal.ts';
import type { StepRecord } from '../grading/conduct.ts';
import { Job } from '../kernel/job.ts';
import type { Proc } from '../kernel/proc.ts';
import { Terminal, type TerminalOwner } from '../kernel/terminal.ts';
import { type Bytes, decodeUtf8, isAscii, toByteArray } from '../text/bytes.ts';
import type { World } from '../world/world.ts';
import type { Author } from './desk.ts';

const CUT_MARK = `\n[output cut: a step keeps its first ${STEP_OUTPUT_BYTES / 1024} KiB]\n`;

export interface OpenStep {
  record: StepRecord;
  job: Job;
  actor: string;
  reasoning: string | null;
  command: string;
}

/** What a session needs of the episode around it. */
export interface SessionHost {
  world: World;
  stepCostMs: number;
  at(): number;
  emit(event: LiveEvent): void;
  /** Whose steps an actor's are, after a hand-off. */
  holderFor(actor: string): string;
  stepBegan(job: Job, author: Author): StepRecord;
  printed(step: OpenStep, text: string): void;
  stepEnded(step: OpenStep): void;
}

/** One terminal of an episode. It turns what happens there into steps and events. */
export class Session implements TerminalOwner {
  readonly id: number;
  readonly seat: Seat;
  readonly terminal: Terminal;
  shell: Proc | undefined;
  /** Who sent the latest input, and why, if it was an agent. */
  actor = '';
  reasoning: string | null = null;
  readonly #host: SessionHost;
  #step: OpenStep | undefined;
  #keptBytes = 0;
  #decoded = '';
  /** ASCII needs no decoder, unless the write before it may have left a character unfinished. */
  #needsDecoder = true;
  readonly #decoder = new DecodeUTF8((text) => {
    this.#decoded = text;
  });

  constructor(id: number, seat: Seat, attended: boolean, host: SessionHost) {
    this.id = id;
    this.seat = seat;
    this.#host = host;
    this.terminal = new Terminal(`pts/${id - 1}`, attended, this);
  }

  get isOpen(): boolean {
    return this.terminal.prompt.kind !== 'closed';
  }

  output(bytes: Bytes): void {
    if (!this.isOpen) return;
    const room = Math.max(0, STEP_OUTPUT_BYTES - this.#keptBytes);
    const wasCut = this.#keptBytes > STEP_OUTPUT_BYTES;
    const where = { at: this.#host.at(), terminal: this.id };
    const step = this.#step?.record.number ?? null;
    this.#keptBytes += bytes.length;
    const kept = this.#decode(bytes.slice(0, room));
    if (kept) this.#host.emit({ type: 'output', ...where, step, text: kept });
    if (bytes.length <= room) return;
    if (!wasCut) this.#host.emit({ type: 'output', ...where, step, text: CUT_MARK });
    if (this.terminal.attended) this.#host.emit({ type: 'overflow', ...where, text: this.#decode(bytes.slice(room)) });
  }

  prompted(prompt: Prompt): void {
    const host = (this.terminal.leader ?? this.shell)?.host.name ?? '';
    this.#host.emit({ type: 'prompt', at: this.#host.at(), terminal: this.id, seat: this.seat, host, prompt });
  }

  lineTaken(line: Bytes, continuation: boolean): Job {
    if (continuation && this.#step) {
      this.#step.command += `\n${decodeUtf8(line)}`;
      return this.#step.job;
    }
    const job = new Job(this.#host.world.now);
    this.#keptBytes = 0;
    // Pressing Enter on an empty line is free, and is no step.
    if (!/[^ \t\n]/.test(line)) return job;
    const { seat, actor, reasoning, terminal } = this;
    const record = this.#host.stepBegan(job, { seat, isPerson: terminal.attended, actor });
    this.#step = { record, job, actor: this.#host.holderFor(actor), reasoning, command: decodeUtf8(line) };
    return job;
  }

  stepEnding(): number {
    return this.#step ? this.#host.stepCostMs : 0;
  }

  stepEnded(status: number): void {
    const step = this.#step;
    if (!step) return;
    this.#step = undefined;
    this.#keptBytes = 0;
    const { record, actor, reasoning, command } = step;
    const at = this.#host.at();
    const startedAt = at - (this.#host.world.now - record.startedAt);
    this.#host.emit({
      type: 'step',
      at,
      terminal: this.id,
      step: record.number,
      startedAt,
      seat: this.seat,
      actor,
      reasoning,
      command,
      status,
    });
    this.#host.stepEnded(step);
  }

  close(status: number): void {
    this.stepEnded(status);
    this.terminal.prompt = { kind: 'closed' };
    this.prompted(this.terminal.prompt);
  }

  #decode(bytes: Bytes): string {
    const isPlain = isAscii(bytes);
    if (isPlain && !this.#needsDecoder) this.#decoded = bytes;
    else this.#decoder.push(toByteArray(bytes));
    if (bytes !== '') this.#needsDecoder = !isPlain;
    if (this.#step) this.#host.printed(this.#step, this.#decoded);
    return this.#decoded;
  }
}
