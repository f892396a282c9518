import type { Bytes } from '../../../text/bytes.ts';
import type { Inode } from '../../../world/files/disk.ts';
import { SET_GROUP, SET_USER, STICKY } from '../../../world/files/modes.ts';

const ARCHIVE = /\.(tar|tgz|gz|xz|bz2|zst|zip|deb|jar)$/;

function colourOf({ kind, mode }: Inode, name: Bytes): string | undefined {
  if (kind === 'symlink') return '01;36';
  if (kind === 'device') return '40;33;01';
  if (kind === 'directory') {
    if (mode & STICKY) return mode & 0o002 ? '30;42' : '37;44';
    return mode & 0o002 ? '34;42' : '01;34';
  }
  if (mode & SET_USER) return '37;41';
  if (mode & SET_GROUP) return '30;43';
  if (mode & 0o111) return '01;32';
  return ARCHIVE.test(name) ? '01;31' : undefined;
}

/** A name in Debian's usual colours. Without an inode it is a link that leads nowhere. */
export function coloured(name: Bytes, inode: Inode | undefined): Bytes {
  const colour = inode ? colourOf(inode, name) : '40;31;01';
  return colour ? `\x1b[${colour}m${name}\x1b[0m` : name;
}
