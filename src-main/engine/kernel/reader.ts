import { LimitError } from '../errors.ts';
import { BYTES_PER_WORK, LINE_BYTES, PIPE_BYTES } from '../limits.ts';
import type { Bytes } from '../text/bytes.ts';
import { humanSize } from '../text/sizes.ts';
import { block, bodyOf, refuseIfTooBig, type Segment, timesOf } from '../world/files/content.ts';
import type { Proc } from './proc.ts';
import type { Run } from './run.ts';
import type { Stream } from './streams.ts';

const RENDERED_BYTES_PER_WORK = 12;
const SEGMENT_WORK = 4;

function refuseIfLongLine(size: number): void {
  if (size > LINE_BYTES)
    throw new LimitError(`a line is longer than ${humanSize(LINE_BYTES)} (the line limit); try head -c or strings`);
}

/** One process's way to read a stream. Every read pays for its bytes and waits while the process's output is full. */
export class Reader {
  readonly stream: Stream;
  /** Whether the last line that was returned had no terminator. */
  unterminated = false;
  readonly #proc: Proc;

  constructor(proc: Proc, stream: Stream) {
    this.#proc = proc;
    this.stream = stream;
  }

  /** The next segment as it is stored, or null at the end. It may repeat billions of times: see `bodyOf`. */
  *segment(): Run<Segment | null> {
    const { stream } = this;
    this.#proc.spend(SEGMENT_WORK);
    if (this.#proc.shouldPause) yield* this.#proc.pause();
    if (stream.unread.length > 0) return stream.unread.pop() ?? null;
    if (stream.terminal) return yield* stream.terminal.readTyped(this.#proc);
    while (!stream.readable) yield { ready: () => stream.readable };
    return stream.take();
  }

  /** The text of a segment, once, paid for. */
  bodyOf(segment: Segment): Bytes {
    const body = bodyOf(segment);
    const wasRendered = typeof segment !== 'string' && typeof segment.body !== 'string';
    this.#proc.spend(body.length / (wasRendered ? RENDERED_BYTES_PER_WORK : BYTES_PER_WORK));
    return body;
  }

  /** Gives back what was read too early, for this or the next reader of the stream. */
  unread(segment: Segment): void {
    if (segment !== '') this.stream.unread.push(segment);
  }

  /** Some more bytes, or null at the end. */
  *chunk(): Run<Bytes | null> {
    const segment = yield* this.segment();
    if (segment === null) return null;
    const body = this.bodyOf(segment);
    const times = Math.min(timesOf(segment), Math.ceil(PIPE_BYTES / body.length));
    if (times < timesOf(segment)) this.unread(block(body, timesOf(segment) - times));
    this.#proc.spend((body.length * (times - 1)) / BYTES_PER_WORK);
    return body.repeat(times);
  }

  /** The next whole lines, without terminators, or null at the end. A loop over batches is much faster than `line`. */
  *lines(terminator = '\n'): Run<Bytes[] | null> {
    const text = yield* this.#through((chunk) => chunk.lastIndexOf(terminator));
    const lines = text?.split(terminator) ?? null;
    this.#proc.spend(lines?.length ?? 0);
    return lines;
  }

  /** Exactly one line, leaving the rest in the stream. */
  *line(terminator = '\n'): Run<Bytes | null> {
    const { unread } = this.stream;
    const ahead = unread.at(-1);
    const end = typeof ahead === 'string' ? ahead.indexOf(terminator) : -1;
    if (typeof ahead !== 'string' || end < 0) return yield* this.#through((chunk) => chunk.indexOf(terminator));
    // What is left of a chunk has been paid for already.
    unread.pop();
    this.unread(ahead.slice(end + 1));
    this.unterminated = false;
    return ahead.slice(0, end);
  }

  *all(): Run<Bytes> {
    let text = '';
    for (let chunk = yield* this.chunk(); chunk !== null; chunk = yield* this.chunk()) {
      text += chunk;
      refuseIfTooBig(text.length);
    }
    return text;
  }

  /** Lets go of a file before the process ends. */
  close(): void {
    if (this.stream !== this.#proc.descriptors.get(0)) this.#proc.release(this.stream);
  }

  *#through(findEnd: (chunk: Bytes) => number): Run<Bytes | null> {
    let text = '';
    for (let chunk = yield* this.chunk(); chunk !== null; chunk = yield* this.chunk()) {
      const end = findEnd(chunk);
      if (end >= 0) {
        this.unread(chunk.slice(end + 1));
        this.unterminated = false;
        return text + chunk.slice(0, end);
      }
      text += chunk;
      refuseIfLongLine(text.length);
    }
    if (text === '') return null;
    this.unterminated = true;
    return text;
  }
}
