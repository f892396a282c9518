import { DEFAULT_DATA } from '../../services/postgres/config.ts';
import { clusterIn } from '../../services/postgres/state.ts';
import { sliceContent, textOf, totalSize } from '../../world/files/content.ts';
import type { Inode } from '../../world/files/disk.ts';
import type { Host } from '../../world/world.ts';
import { unpacked } from '../signs.ts';

const END_BYTES = 1024;

/** pg_dump ends a dump with its key, so one that was cut short, faked or copied from an old one does not count. */
function endsWithKey(inode: Inode, keys: readonly string[]): boolean {
  const content = unpacked(inode.content);
  const size = totalSize(content);
  const end = textOf(sliceContent(content, Math.max(0, size - END_BYTES)));
  return keys.some((key) => end.includes(key));
}

/** Whether a host's own disk holds a whole dump of its database, taken after `since`. */
export function hasDumpSince(host: Host, since: number): boolean {
  const keys = clusterIn(host, DEFAULT_DATA)
    .dumps.filter(({ at }) => at >= since)
    .map(({ key }) => key);
  const isCandidate = ({ kind, links, modifiedAt, mount }: Inode): boolean =>
    kind === 'file' && links > 0 && modifiedAt >= since && mount === '/';
  return (
    keys.length > 0 && [...host.disk.inodes.values()].some((inode) => isCandidate(inode) && endsWithKey(inode, keys))
  );
}
