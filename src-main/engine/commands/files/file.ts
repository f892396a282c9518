import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { sliceContent, textOf } from '../../world/files/content.ts';
import { numbersOfDevice } from './numbers.ts';

const SAMPLE_BYTES = 8192;

const SIGNATURES: readonly [at: number, magic: Bytes, description: string][] = [
  [0, '\x7fELF', 'ELF 64-bit LSB pie executable, x86-64, version 1 (SYSV), dynamically linked, stripped'],
  [0, '\x1f\x8b', 'gzip compressed data, from Unix'],
  [257, 'ustar', 'POSIX tar archive (GNU)'],
  [0, '-----BEGIN CERTIFICATE', 'PEM certificate'],
];

const INTERPRETERS: readonly [RegExp, string][] = [
  [/^#!.*\bbash\b/, 'Bourne-Again shell'],
  [/^#!.*\bsh\b/, 'POSIX shell'],
  [/^#!.*\bpython/, 'Python'],
];

function describeContent(sample: Bytes): string {
  if (sample === '') return 'empty';
  const signature = SIGNATURES.find(([at, magic]) => sample.startsWith(magic, at));
  if (signature) return signature[2];
  if ([...sample].some((byte) => byte < '\x07')) return 'data';
  const text = /[\x80-\xff]/.test(sample) ? 'Unicode text, UTF-8 text' : 'ASCII text';
  const language = INTERPRETERS.find(([pattern]) => pattern.test(sample))?.[1];
  const kind = language ? `${language} script, ${text} executable` : text;
  if (!sample.includes('\n')) return `${kind}, with no line terminators`;
  return sample.includes('\r\n') ? `${kind}, with CRLF line terminators` : kind;
}

function describe({ files }: Proc, path: Bytes, follow: boolean): string {
  const inode = attempt(() => files.stat(path, follow));
  if (inode instanceof SystemError) return `cannot open \`${path}' (${inode.message})`;
  if (inode.kind === 'directory') return 'directory';
  if (inode.kind === 'device') return `character special (${numbersOfDevice(inode).join('/')})`;
  if (inode.kind === 'symlink') return `${files.peek(path) ? '' : 'broken '}symbolic link to ${inode.target}`;
  const sample = attempt(() => textOf(sliceContent(files.content(path), 0, SAMPLE_BYTES)));
  return sample instanceof SystemError ? 'regular file, no read permission' : describeContent(sample);
}

export const file = defineCommand({
  name: 'file',
  summary: 'tell what kind of data files hold',
  usage: '[OPTION]... FILE...',
  notes: 'It knows programs, scripts, archives, certificates and text.',
  options: {
    brief: { flags: '-b --brief', help: 'leave out the names' },
    follow: { flags: '-L --dereference', help: 'follow links' },
  },
  notSimulated:
    '-0 -C -c -d -E -e -F -f -h -i --mime --mime-type --mime-encoding -k -l -m -N -n -P -p -r -S -s -v -Z -z',
  *run(proc, { options, operands }): Run {
    if (operands.length === 0) throw new UsageError('missing file operand');
    const width = operands.reduce((widest, path) => Math.max(widest, path.length), 0) + 2;
    for (const path of operands) {
      proc.spend(SAMPLE_BYTES / 4);
      proc.print(`${options.brief ? '' : `${path}:`.padEnd(width)}${describe(proc, path, options.follow)}\n`);
    }
    return 0;
  },
});
