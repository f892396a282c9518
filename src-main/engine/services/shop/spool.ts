import type { Bytes } from '../../text/bytes.ts';
import { attempt } from '../../world/errno.ts';
import type { Segment } from '../../world/files/content.ts';
import type { Inode } from '../../world/files/disk.ts';
import { filesOf, type Placed } from '../service.ts';

/** A file that waits in a directory for a service to deal with it. */
export interface Spooled {
  name: Bytes;
  path: Bytes;
  inode: Inode;
}

/** In the order in which they came. A file with another suffix is left alone, so renaming one puts it aside. */
export function spooledIn(placed: Placed, directory: Bytes, suffix: Bytes): Spooled[] {
  const found: Spooled[] = [];
  for (const [name, number] of filesOf(placed).peek(directory)?.entries ?? []) {
    const inode = placed.host.disk.inodes.get(number);
    if (inode?.kind === 'file' && name.endsWith(suffix)) found.push({ name, path: `${directory}/${name}`, inode });
  }
  return found;
}

export function addTo(placed: Placed, directory: Bytes, name: Bytes, content: readonly Segment[]): void {
  const files = filesOf(placed);
  attempt(() => {
    files.makeDirectories(directory);
    files.write(`${directory}/${name}`, content);
  });
}

/** Says whether it could. */
export function moveTo(placed: Placed, directory: Bytes, { name, path }: Spooled): boolean {
  const files = filesOf(placed);
  const failure = attempt(() => {
    files.makeDirectories(directory);
    files.rename(path, `${directory}/${name}`);
  });
  return failure === undefined;
}
