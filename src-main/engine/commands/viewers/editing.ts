import { EDITOR_FILE_BYTES } from '#shared/limits.ts';
import { LimitError, NotSimulated } from '../../errors.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { type Bytes, decodeUtf8, encodeUtf8 } from '../../text/bytes.ts';
import { humanSize } from '../../text/sizes.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { textOf, totalSize } from '../../world/files/content.ts';
import { refuseIfMemoryIsFull, roomFor } from '../../world/files/disk.ts';
import { WRITE } from '../../world/files/lookup.ts';

/** What one editor says on its status line. */
export interface Voice {
  flavour: 'vi' | 'nano';
  created(path: Bytes): Bytes;
  opened(path: Bytes, text: Bytes, isWritable: boolean): Bytes;
  saved(path: Bytes, text: Bytes): Bytes;
  failed(path: Bytes, reason: string): Bytes;
}

/** The file's text, or undefined if there is no such file yet. */
function load(proc: Proc, path: Bytes): Bytes | undefined {
  const content = attempt(() => proc.files.content(path));
  if (content instanceof SystemError) {
    if (content.code === 'ENOENT') return undefined;
    throw new CommandError(`${path}: ${content.message}`);
  }
  if (totalSize(content) > EDITOR_FILE_BYTES) {
    throw new CommandError(
      `${path}: larger than ${humanSize(EDITOR_FILE_BYTES)} (the editor limit); use less or sed -i`,
    );
  }
  const text = textOf(content);
  if (text.includes('\0') || encodeUtf8(decodeUtf8(text)) !== text) throw new CommandError(`${path}: not UTF-8 text`);
  return text;
}

/** Writes in place, after making sure of the room, so that a failure leaves the old content. Gives the reason for one. */
function save(proc: Proc, path: Bytes, text: Bytes): string | undefined {
  const { disk } = proc.host;
  try {
    refuseIfMemoryIsFull(disk, text);
    const { inode } = proc.files.openToWrite(path, 'append');
    const isOnDisk = inode.kind === 'file' && !inode.generated;
    const room = inode.size - inode.sparseBytes + roomFor(disk, inode, proc.process.uid);
    if (isOnDisk && text.length > room) throw new SystemError('ENOSPC');
    proc.files.write(path, text);
    return undefined;
  } catch (error) {
    if (error instanceof SystemError || error instanceof LimitError) return error.message;
    throw error;
  }
}

/** The interface shows the editor. This only loads and saves, and asks again for as long as a save fails. */
export function* editFile(proc: Proc, operands: readonly Bytes[], voice: Voice, readOnly: boolean): Run {
  const terminal = proc.screen;
  const [path] = operands;
  if (!terminal || proc.background) {
    throw new CommandError("there is no screen to edit on; use sed -i or a here-document (cat > FILE <<'EOF')");
  }
  const start = operands.find((operand) => operand.startsWith('+'));
  if (start) throw new NotSimulated(`starting at ${start}`);
  if (path === undefined || path === '-' || operands.length > 1)
    throw new NotSimulated('editing anything but one named file');
  const loaded = load(proc, path);
  const isWritable = (): boolean => !readOnly && proc.files.can(proc.files.stat(path), WRITE);
  let message = loaded === undefined ? voice.created(path) : voice.opened(path, loaded, isWritable());
  let text = loaded ?? '';
  let failure: string | undefined;
  for (;;) {
    const shown = { path: decodeUtf8(path), text: decodeUtf8(text), message: decodeUtf8(message) };
    const answer = yield* terminal.edit({ flavour: voice.flavour, ...shown, failed: failure !== undefined });
    if (answer.text !== undefined) {
      text = answer.text;
      failure = readOnly ? 'opened read-only' : save(proc, path, text);
      message = failure === undefined ? voice.saved(path, text) : voice.failed(path, failure);
    }
    if (answer.quit && (answer.text === undefined || failure === undefined)) return 0;
  }
}
