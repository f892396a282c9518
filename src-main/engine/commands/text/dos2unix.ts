import { defineCommand } from '../../kernel/command.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { mapLines } from './input.ts';

const BYTE_ORDER_MARK = /^\xef\xbb\xbf/;
const BINARY = /[\0-\x08\x0b\x0e-\x1f]/;
const CONVERTED_BYTES_PER_WORK = 8;

interface Settings {
  toDos: boolean;
  force: boolean;
  keepDate: boolean;
  say(message: Bytes): void;
}

const converted = (text: Bytes, toDos: boolean): Bytes => text.replace(/\r?\n/g, toDos ? '\r\n' : '\n');

/** The new text goes to a file of its own first, so that a full disk cannot destroy the old. */
function replaceFile({ files, isRoot, process }: Proc, source: Bytes, target: Bytes, text: Bytes): void {
  const { mode, uid, gid } = files.stat(source);
  const scratch = `${target}.d2u${process.pid}`;
  try {
    files.write(scratch, text, 'truncate', mode);
    if (source === target) files.chmod(scratch, mode);
    if (source === target && (isRoot || uid !== process.uid)) files.chown(scratch, { uid, gid });
    files.rename(scratch, target);
  } finally {
    attempt(() => files.unlink(scratch));
  }
}

function* convertFile(proc: Proc, source: Bytes, target: Bytes, { toDos, force, keepDate, say }: Settings): Run<void> {
  const { kind, modifiedAt } = proc.files.stat(source, source !== target);
  if (kind === 'symlink') return say(`Skipping symbolic link ${source}.`);
  if (kind !== 'file') return say(`Skipping ${source}, not a regular file.`);
  const input = proc.open(source);
  const text = yield* input.all();
  input.close();
  proc.spend(text.length / CONVERTED_BYTES_PER_WORK);
  if (!force && BINARY.test(text)) return say(`Skipping binary file ${source}`);
  replaceFile(proc, source, target, converted(toDos ? text : text.replace(BYTE_ORDER_MARK, ''), toDos));
  if (keepDate) proc.files.setModified(target, modifiedAt);
  const format = toDos ? 'DOS' : 'Unix';
  say(`converting file ${source} to ${source === target ? format : `file ${target} in ${format}`} format...`);
}

export const dos2unix = defineCommand({
  name: 'dos2unix',
  aliases: ['unix2dos'],
  summary: 'convert between DOS and Unix line endings',
  usage: '[OPTION]... [FILE]...',
  options: {
    force: { flags: '-f --force', help: 'convert binary files too' },
    keepDate: { flags: '-k --keepdate', help: 'keep the time of the last change' },
    pairs: { flags: '-n --newfile', help: 'the operands are pairs of input and output' },
    quiet: { flags: '-q --quiet', help: 'say nothing' },
  },
  notSimulated: `-7 -b --keep-bom -c --convmode -F --follow-symlink -h -i --info -L --license -l --newline -m --add-bom
    -o --oldfile -R --replace-symlink -r --remove-bom -S --skip-symlink -s --safe -u --keep-utf16 -v --verbose -V`,
  *run(proc, { calledAs, options, operands }): Run {
    const toDos = calledAs.endsWith('unix2dos');
    const say = (message: Bytes): void => {
      if (!options.quiet) proc.warn(message);
    };
    if (operands.length === 0) yield* mapLines(proc, proc.stdin, (line, end) => converted(line + end, toDos));
    let status = 0;
    for (let at = 0; at < operands.length; at += options.pairs ? 2 : 1) {
      const source = operands[at] ?? '';
      const target = options.pairs ? operands[at + 1] : source;
      if (target === undefined) throw new CommandError(`target of file ${source} not specified in new-file mode`);
      try {
        yield* convertFile(proc, source, target, { ...options, toDos, say });
      } catch (error) {
        if (!(error instanceof SystemError)) throw error;
        say(`${source}: ${error.message}`);
        status = 1;
      }
    }
    return status;
  },
});
