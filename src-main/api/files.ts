import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { UsageError, UserError } from './errors.ts';

const CHUNK_BYTES = 64 * 1024;
const RETRY_MS = 2;

/** Standard input and output may be pipes that another process has made non-blocking. */
export function whenReady<T>(transfer: () => T): T {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
    }
  }
}

/** Null at the end of the file. */
export function readChunk(descriptor: number): Buffer | null {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  const length = whenReady(() => readSync(descriptor, buffer));
  return length === 0 ? null : buffer.subarray(0, length);
}

/** Reads a user's file, or `-` for standard input, as any editor may have saved it: with a BOM, CRLF or only CR. */
export function readText(path: string, limitBytes: number): string {
  const name = path === '-' ? 'standard input' : path;
  return decodeText(readBytes(path, limitBytes), name, limitBytes);
}

/** Gives more than `limitBytes` of a file that is too large, but not all of it. */
export function readBytes(path: string, limitBytes: number): Buffer {
  try {
    return readPast(path, limitBytes);
  } catch (error) {
    throw new UsageError(`Cannot read ${path === '-' ? 'standard input' : path}: ${reasonOf(error)}.`, {
      cause: error,
    });
  }
}

export function decodeText(bytes: Buffer, name: string, limitBytes: number): string {
  if (bytes.length > limitBytes) throw new UserError(`${name} is larger than the limit of ${limitBytes / 1024} KiB.`);
  const isUtf16 = bytes[0] === 0xff && bytes[1] === 0xfe;
  if (!isUtf16 && !isUtf8(bytes))
    throw new UserError(`${name} is not UTF-8. Save it again, with UTF-8 as its encoding.`);
  const text = new TextDecoder(isUtf16 ? 'utf-16le' : 'utf-8').decode(bytes);
  return text.replaceAll(text.includes('\n') ? '\r\n' : '\r', '\n');
}

/** Stops soon after the limit, since a pipe or a device may never end. */
function readPast(path: string, limitBytes: number): Buffer {
  const descriptor = path === '-' ? 0 : openSync(path, 'r');
  try {
    const chunks: Buffer[] = [];
    for (let length = 0; length <= limitBytes; ) {
      const chunk = readChunk(descriptor);
      if (!chunk) break;
      chunks.push(chunk);
      length += chunk.length;
    }
    return Buffer.concat(chunks);
  } finally {
    if (path !== '-') closeSync(descriptor);
  }
}

export const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

export function makeFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true });
  } catch (error) {
    throw new UserError(`Cannot make the folder ${path}: ${reasonOf(error)}.`, { cause: error });
  }
}

type Content = string | Uint8Array | Iterable<string | Uint8Array>;

/** Leaves either the whole new content or what was there before, also when making one of its chunks fails. */
export function writeWhole(path: string, content: Content): void {
  try {
    if (!existsSync(path)) replaceFile(path, content);
    else if (statSync(path).isFile()) replaceFile(realpathSync(path), content);
    // A pipe or a device, such as /dev/stdout, must not be replaced by a file.
    else writeChunks(path, content, false);
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new UserError(`Cannot write ${path}: ${reasonOf(error)}.`, { cause: error });
  }
}

function replaceFile(path: string, content: Content): void {
  const draft = join(dirname(path), `.brownout-${randomUUID()}`);
  try {
    writeChunks(draft, content, true);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

function writeChunks(path: string, content: Content, flush: boolean): void {
  const descriptor = openSync(path, 'w');
  try {
    const chunks = typeof content === 'string' || content instanceof Uint8Array ? [content] : content;
    for (const chunk of chunks) writeFileSync(descriptor, chunk);
    if (flush) fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function reasonOf(error: unknown): string {
  const { errno = 0, code, message } = error as NodeJS.ErrnoException;
  if (code === 'EISDIR') return 'it is a folder';
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}
