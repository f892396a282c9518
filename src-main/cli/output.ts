import { writeSync } from 'node:fs';
import { isatty } from 'node:tty';
import { jsonText, plainText } from '#shared/escapes.ts';
import { whenReady } from '../api/files.ts';
import { wrap } from './layout.ts';

export const STDOUT = 1;
export const STDERR = 2;
export type Descriptor = typeof STDOUT | typeof STDERR;

/** Returns once all is written, so that a slow reader holds us back and an exit cuts nothing off. */
export function write(descriptor: Descriptor, data: string | Uint8Array): void {
  if (isatty(descriptor)) {
    (descriptor === STDOUT ? process.stdout : process.stderr).write(data);
    return;
  }
  const bytes = typeof data === 'string' ? Buffer.from(data) : data;
  try {
    for (let offset = 0; offset < bytes.length; ) offset += whenReady(() => writeSync(descriptor, bytes, offset));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (descriptor === STDERR) return;
    // The reader has all that it wants, as with `| head`.
    const readerLeft = code === 'EPIPE' || code === 'ECONNRESET';
    if (!readerLeft) warn(`Cannot write to standard output (${message}).`);
    process.exit(readerLeft ? 0 : 1);
  }
}

/** For our own lines, which may quote a drill file or a player. */
export function print(text: string): void {
  write(STDOUT, `${plainText(text)}\n`);
}

/** Sentences are wrapped for a person's terminal, and left whole for a program. */
export function fitted(text: string): string {
  return isatty(STDOUT) ? wrap(text, process.stdout.columns || 80) : text;
}

export function printJson(value: unknown): void {
  write(STDOUT, jsonText(value));
}

export function warn(message: string): void {
  write(STDERR, `brownout: ${plainText(message)}\n`);
}
