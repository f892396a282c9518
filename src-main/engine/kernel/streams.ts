import { PIPE_BYTES } from '../limits.ts';
import { SystemError } from '../world/errno.ts';
import { type Segment, sizeOf, sliceContent, weightOf } from '../world/files/content.ts';
import type { Disk } from '../world/files/disk.ts';
import type { Files, Found } from '../world/files/files.ts';
import type { OpenFile } from '../world/processes.ts';
import { Signalled } from './run.ts';
import type { Terminal } from './terminal.ts';

/** What a file descriptor points at. Several processes may hold one stream, and then share its position. */
export class Stream {
  /** What a reader took and gave back, last in first out. */
  readonly unread: Segment[] = [];
  /** Set if this is a file on disk. Through `ssh` that may be another host's, so ask `Proc.inodeOf`. */
  file: (Omit<OpenFile, 'fd'> & { disk: Disk }) | undefined;
  terminal: Terminal | undefined;
  /** Set by `flock`. */
  lock: 'shared' | 'exclusive' | undefined;
  holders = 0;

  /** Whether `take` would answer now. */
  get readable(): boolean {
    return true;
  }

  /** Whether writers should wait. */
  get congested(): boolean {
    return false;
  }

  /** Whether this is a pipe that nobody reads any more. */
  get broken(): boolean {
    return false;
  }

  /** The next segment, or null at the end. */
  take(): Segment | null {
    throw new SystemError('EBADF');
  }

  put(_segment: Segment): void {
    throw new SystemError('EBADF');
  }

  /** Called when the last holder lets go. */
  close(): void {}
}

/** Reads fixed content, such as a here-document. With none it is /dev/null. */
export class ContentStream extends Stream {
  constructor(content: readonly Segment[] = []) {
    super();
    for (const segment of content.toReversed()) if (sizeOf(segment) > 0) this.unread.push(segment);
  }

  override take(): null {
    return null;
  }

  override put(): void {}
}

/** A device that never ends, such as /dev/zero. */
export class EndlessStream extends Stream {
  readonly #next: () => Segment;

  constructor(next: () => Segment) {
    super();
    this.#next = next;
  }

  override take(): Segment {
    return this.#next();
  }

  override put(): void {}
}

/** Hands what is written to a function. */
export class SinkStream extends Stream {
  readonly #receive: (segment: Segment) => void;

  constructor(receive: (segment: Segment) => void) {
    super();
    this.#receive = receive;
  }

  override put(segment: Segment): void {
    this.#receive(segment);
  }
}

export class FileWriter extends SinkStream {
  constructor(disk: Disk, files: Files, { inode, path }: Found) {
    super((segment) => files.appendTo(inode, segment));
    if (!inode.generated) this.file = { disk, inode: inode.number, path, access: 'w' };
  }
}

/** Reads a file as it is now, and after the end whatever has been added since. */
export class FileReader extends Stream {
  /** How far the file has been read. A follower may set it. */
  offset = 0;
  readonly #disk: Disk;
  readonly #inode: number;

  constructor(disk: Disk, { inode, path }: Found) {
    super();
    this.#disk = disk;
    this.#inode = inode.number;
    this.file = { disk, inode: inode.number, path, access: 'r' };
  }

  override take(): Segment | null {
    const inode = this.#disk.inodes.get(this.#inode);
    if (inode?.kind === 'directory') throw new SystemError('EISDIR');
    if (!inode || inode.size <= this.offset) return null;
    for (const segment of sliceContent(inode.content, this.offset).reverse()) this.unread.push(segment);
    this.offset = inode.size;
    return this.unread.pop() ?? null;
  }
}

interface PipeBuffer {
  segments: Segment[];
  weight: number;
  readerGone: boolean;
  writerGone: boolean;
}

class PipeReader extends Stream {
  readonly #buffer: PipeBuffer;

  constructor(buffer: PipeBuffer) {
    super();
    this.#buffer = buffer;
  }

  override get readable(): boolean {
    return this.#buffer.segments.length > 0 || this.#buffer.writerGone;
  }

  override take(): Segment | null {
    const segment = this.#buffer.segments.shift() ?? null;
    this.#buffer.weight -= weightOf(segment ?? '');
    return segment;
  }

  override close(): void {
    this.#buffer.readerGone = true;
  }
}

class PipeWriter extends Stream {
  readonly #buffer: PipeBuffer;

  constructor(buffer: PipeBuffer) {
    super();
    this.#buffer = buffer;
  }

  override get congested(): boolean {
    return this.#buffer.weight >= PIPE_BYTES && !this.#buffer.readerGone;
  }

  override get broken(): boolean {
    return this.#buffer.readerGone;
  }

  override put(segment: Segment): void {
    const { segments, readerGone } = this.#buffer;
    if (readerGone) throw new Signalled('PIPE');
    const last = segments.at(-1);
    if (typeof segment === 'string' && typeof last === 'string') segments[segments.length - 1] = last + segment;
    else segments.push(segment);
    this.#buffer.weight += weightOf(segment);
  }

  override close(): void {
    this.#buffer.writerGone = true;
  }
}

export function pipe(): { readEnd: Stream; writeEnd: Stream } {
  const buffer: PipeBuffer = { segments: [], weight: 0, readerGone: false, writerGone: false };
  return { readEnd: new PipeReader(buffer), writeEnd: new PipeWriter(buffer) };
}
