import type { Proc } from '../../../kernel/proc.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { Dice } from '../../../world/chance.ts';
import { attempt, SystemError } from '../../../world/errno.ts';
import type { Inode } from '../../../world/files/disk.ts';
import { directoryName, joinPath } from '../../../world/files/paths.ts';
import { must } from '../../operands.ts';
import { Output } from './output.ts';
import { IO_FAILURE } from './script.ts';

const NAME_CHARS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';
const RANDOM_CHARS = 6;
const FILE_WORK = 100;

const orFail = <Value>(what: Bytes, call: () => Value): Value => must(what, call, IO_FAILURE);

function temporaryBeside(proc: Proc, path: Bytes): Bytes {
  const dice = new Dice(proc.world.seed, `sed ${proc.process.pid} ${path}`);
  for (;;) {
    const chars = Array.from({ length: RANDOM_CHARS }, () => NAME_CHARS[dice.between(0, NAME_CHARS.length - 1)]);
    const temporary = joinPath(directoryName(path), `sed${chars.join('')}`);
    if (!proc.files.peek(temporary, false)) return temporary;
  }
}

/** Only root can give a file away. Anyone else keeps the group if they are in it. */
function copyOwnership({ files }: Proc, { uid, gid, mode }: Inode, path: Bytes): void {
  if (attempt(() => files.chown(path, { uid, gid })) instanceof SystemError) attempt(() => files.chown(path, { gid }));
  files.chmod(path, mode);
}

/**
 * Has `write` fill a new file, which then takes the name of the old one. Until then the old one is untouched, so no
 * failure loses anything. A `*` in `suffix` stands for the file's name.
 */
export function* replaceFile(proc: Proc, path: Bytes, suffix: Bytes, write: (output: Output) => Run<void>): Run<void> {
  const { files } = proc;
  proc.spend(FILE_WORK);
  const original = files.stat(path);
  if (original.kind !== 'file') throw new CommandError(`couldn't edit ${path}: not a regular file`, IO_FAILURE);
  const temporary = temporaryBeside(proc, path);
  const stream = orFail(`couldn't open temporary file ${temporary}`, () => proc.openToWrite(temporary, 'truncate'));
  try {
    copyOwnership(proc, original, temporary);
    yield* write(new Output(proc, stream, temporary));
    const backup = suffix.includes('*') ? suffix.split('*').join(path) : path + suffix;
    if (backup !== path) orFail(`cannot rename ${path}`, () => files.rename(path, backup));
    orFail(`cannot rename ${temporary}`, () => files.rename(temporary, path));
  } finally {
    proc.release(stream);
    attempt(() => files.unlink(temporary));
  }
}
