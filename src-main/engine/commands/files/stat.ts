import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { decodeEscapes, formatNumber, formatText, layoutOf, parseFormat } from '../../text/printf.ts';
import { SECOND, strftime } from '../../text/time.ts';
import { allocatedBytes, BLOCK_BYTES, type Inode, mountOf } from '../../world/files/disk.ts';
import { modeString } from '../../world/files/modes.ts';
import { forEach, must } from '../operands.ts';
import { kindName, quoted, timeOf } from './conventions.ts';
import { numbersOfDevice, numbersOfMount } from './numbers.ts';

export const SECTOR_BYTES = 512;
const TYPE_BITS = { file: 0o100000, directory: 0o40000, symlink: 0o120000, device: 0o20000 } as const;
const BASES: Readonly<Record<string, string>> = { a: 'o', f: 'x', D: 'x', t: 'x', T: 'x' };

const fullTime = (time: number): Bytes => strftime('%F %T.%N %z', time);

function fieldsOf(proc: Proc, path: Bytes, inode: Inode): Record<string, Bytes | number> {
  const { accounts } = proc;
  const [major, minor] = numbersOfMount(mountOf(proc.host.disk, inode));
  const [t, T] = numbersOfDevice(inode);
  return {
    a: inode.mode,
    A: modeString(inode),
    b: allocatedBytes(inode) / SECTOR_BYTES,
    B: SECTOR_BYTES,
    d: major * 256 + minor,
    D: major * 256 + minor,
    f: TYPE_BITS[inode.kind] | inode.mode,
    F: kindName(inode),
    g: inode.gid,
    G: accounts.group(inode.gid)?.name ?? 'UNKNOWN',
    h: inode.links,
    i: inode.number,
    m: inode.mount,
    n: path,
    N: quoted(path) + (inode.kind === 'symlink' ? ` -> ${quoted(inode.target)}` : ''),
    o: BLOCK_BYTES,
    s: inode.size,
    t,
    T,
    u: inode.uid,
    U: accounts.user(inode.uid)?.name ?? 'UNKNOWN',
    w: '-',
    W: 0,
    x: fullTime(timeOf(inode, 'accessed')),
    X: Math.floor(timeOf(inode, 'accessed') / SECOND),
    y: fullTime(inode.modifiedAt),
    Y: Math.floor(inode.modifiedAt / SECOND),
    z: fullTime(inode.changedAt),
    Z: Math.floor(inode.changedAt / SECOND),
  };
}

function usualFormat(proc: Proc, inode: Inode): Bytes {
  const target = inode.kind === 'symlink' ? ` -> ${inode.target.replaceAll('%', '%%')}` : '';
  const device = numbersOfMount(mountOf(proc.host.disk, inode)).join(',');
  return `  File: %n${target}
  Size: %-10s\tBlocks: %-10b IO Block: %-6o %F
Device: ${device}\tInode: %-11i Links: %h
Access: (%04a/%10.10A)  Uid: (%5u/%8U)   Gid: (%5g/%8G)
Access: %x\nModify: %y\nChange: %z\n Birth: %w\n`;
}

export const stat = defineCommand({
  name: 'stat',
  summary: 'show the status of files',
  usage: '[OPTION]... FILE...',
  notes:
    'A format takes %n name, %s size, %a and %A mode, %U and %G owners, %y and %Y time, %i inode, %F kind, and more.',
  options: {
    follow: { flags: '-L --dereference', help: 'follow links' },
    format: { flags: '-c --format', value: 'FORMAT', help: 'print this line for each file' },
    printf: { flags: '--printf', value: 'FORMAT', help: 'the same, with escapes and no newline added' },
    terse: { flags: '-t --terse', help: 'everything on one line' },
  },
  notSimulated: '-f --file-system --cached',
  *run(proc, { options, operands }): Run {
    if (operands.length === 0) throw new UsageError('missing operand');
    const line = options.format ?? (options.terse ? '%n %s %b %f %u %g %D %i %h %t %T %X %Y %Z %W %o' : undefined);
    const chosen = options.printf === undefined ? line?.concat('\n') : decodeEscapes(options.printf, 'printf').text;
    return yield* forEach(proc, operands, (path) => {
      const found = must(`cannot statx ${quoted(path)}`, () => proc.files.find(path, options.follow));
      const format = chosen ?? usualFormat(proc, found.inode);
      proc.consulted(found.path);
      proc.spend(200 + 5 * format.length);
      const fields = fieldsOf(proc, path, found.inode);
      // No directive of stat is a length modifier, so the letter is taken from the source.
      const text = format.replace(/%[-+ #0']*\d*(?:\.\d*)?(.)/gs, (source, letter: string) => {
        const [conversion] = parseFormat(`${source.slice(0, -1)}s`);
        const value = fields[letter];
        if (typeof conversion !== 'object' || value === undefined) return letter === '%' ? '%' : '?';
        const layout = layoutOf(conversion, () => 0);
        proc.spend(layout.width ?? 0);
        return typeof value === 'string'
          ? formatText(layout, value)
          : formatNumber({ ...layout, letter: BASES[letter] ?? 'd' }, value);
      });
      proc.print(text);
    });
  },
});
