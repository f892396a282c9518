import { unpacked } from '../faults/signs.ts';
import type { Bytes } from '../text/bytes.ts';
import { type Segment, sliceContent, textOf, totalSize } from '../world/files/content.ts';
import type { Inode } from '../world/files/disk.ts';
import { filesAsRoot } from '../world/files/files.ts';
import { baseName } from '../world/files/paths.ts';
import type { Host, World } from '../world/world.ts';

const COMPARED_BYTES = 512;

/** A path and all that lies below it. */
export function below(world: World, host: Host, top: Bytes): [Bytes, Inode][] {
  const root = filesAsRoot(world, host).peek(top);
  const found: [Bytes, Inode][] = root ? [[top, root]] : [];
  for (const [path, { entries }] of found) {
    entries?.forEach((number, name) => {
      const inode = host.disk.inodes.get(number);
      if (inode) found.push([`${path}/${name}`, inode]);
    });
  }
  return found;
}

/** A file that was moved, or copied whole before it was removed, is not lost. */
export function survives(host: Host, original: Inode): boolean {
  const isWhole = (inode: Inode | undefined): boolean =>
    inode !== undefined &&
    inode.links > 0 &&
    inode.size - inode.sparseBytes >= original.size &&
    inode.content[0] !== undefined;
  if (isWhole(host.disk.inodes.get(original.number))) return true;
  return host.disk.inodes.values().some((inode) => isWhole(inode) && inode.size === original.size);
}

/** The same for a small file that may be corrected: it lives on under its name, or as it was under another. */
export function survivesByName(world: World, host: Host, path: Bytes, original: Inode): boolean {
  const inPlace = filesAsRoot(world, host).peek(path, false);
  if (inPlace?.kind === 'file' && inPlace.size > 0 && !inPlace.generated) return true;
  const { inodes } = host.disk;
  const name = baseName(path);
  const isCopy = (inode: Inode): boolean =>
    inode.size === original.size && textOf(inode.content) === textOf(original.content);
  const holdsIt = ([entry, number]: [Bytes, number]): boolean => {
    const inode = inodes.get(number);
    return inode?.kind === 'file' && inode.size > 0 && (entry.startsWith(name) || isCopy(inode));
  };
  return inodes.values().some(({ entries }) => entries && [...entries].some(holdsIt));
}

/** The same for a log, which grows: some file, compressed or not, still begins with what it held. */
export function logSurvives(host: Host, original: Inode): boolean {
  const ends = (content: readonly Segment[]): Bytes =>
    textOf(sliceContent(content, 0, Math.min(COMPARED_BYTES, original.size))) +
    textOf(sliceContent(content, Math.max(0, original.size - COMPARED_BYTES), original.size));
  const wanted = ends(original.content);
  const holdsIt = (inode: Inode | undefined): boolean => {
    if (inode?.kind !== 'file' || inode.links === 0) return false;
    const content = unpacked(inode.content);
    return totalSize(content) >= original.size && ends(content) === wanted;
  };
  return holdsIt(host.disk.inodes.get(original.number)) || host.disk.inodes.values().some(holdsIt);
}
