// The host as ChaosLab shows it. It is read from the world, so looking takes no step and finds no clue.
import { decodeUtf8 } from '#engine/text/bytes.ts';
import { MIB } from '#engine/text/sizes.ts';
import { Accounts } from '#engine/world/accounts.ts';
import { sliceContent, textOf } from '#engine/world/files/content.ts';
import { availableBytes, type Inode, inodeAt, ROOT_INODE } from '#engine/world/files/disk.ts';
import { filesAsRoot } from '#engine/world/files/files.ts';
import { modeString } from '#engine/world/files/modes.ts';
import { joinPath } from '#engine/world/files/paths.ts';
import { memoryOf } from '#engine/world/resources.ts';
import { firstHost, type Host, type World } from '#engine/world/world.ts';
import { CHAOSLAB_STATE_PATHS } from '#shared/limits.ts';
import type { State } from '#shared/protocols/chaoslab.ts';

type Snapshot = State['filesystem'];

const SCRIPTS = '/home/user/scripts';
const SHOWN_FILE_BYTES = 200;

const megabytes = (bytes: number): number => Math.round(bytes / MIB);

/** In the columns of ChaosLab's `ps`, with a row for each service. */
export function processTable(world: World): string {
  const host = firstHost(world);
  const accounts = new Accounts(world, host);
  const rows = [...world.fleet.services].map(([name, { unit }]) => {
    const process = host.processes.get(host.units.get(unit)?.mainPid ?? 0);
    if (!process) return [0, name, 'DEAD', '0.0', 0, '-'];
    const { pid, cpu, memoryBytes, uid } = process;
    return [pid, name, 'RUNNING', (cpu * 100).toFixed(1), megabytes(memoryBytes), decodeUtf8(accounts.userName(uid))];
  });
  return [['PID', 'NAME', 'STATUS', 'CPU%', 'MEM(MB)', 'USER'], ...rows].map((row) => row.join('\t')).join('\n');
}

/** Empty if the folder is gone. */
export function scriptListing(world: World): string {
  const host = firstHost(world);
  const accounts = new Accounts(world, host);
  const entries = [...(filesAsRoot(world, host).peek(SCRIPTS)?.entries ?? [])].slice(0, CHAOSLAB_STATE_PATHS);
  const lines = entries
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, number]) => {
      const inode = inodeAt(host.disk, number);
      return `${modeString(inode)} ${accounts.userName(inode.uid)} ${inode.size} ${name}`;
    });
  return decodeUtf8(lines.join('\n'));
}

/** Breadth first, so that the limit cuts off the deepest paths. */
function treeOf({ disk }: Host): Pick<Snapshot, 'files' | 'directories'> {
  const found: [path: string, inode: Inode][] = [['/', inodeAt(disk, ROOT_INODE)]];
  for (const [path, { entries }] of found) {
    for (const [name, number] of entries ?? []) {
      if (found.length === CHAOSLAB_STATE_PATHS) break;
      found.push([joinPath(path, name), inodeAt(disk, number)]);
    }
  }
  const startOf = ({ content }: Inode): string => decodeUtf8(textOf(sliceContent(content, 0, SHOWN_FILE_BYTES)));
  const files = found.filter(([, { kind }]) => kind === 'file');
  return {
    files: Object.fromEntries(files.map(([path, inode]) => [decodeUtf8(path), startOf(inode)])),
    directories: found.flatMap(([path, { kind }]) => (kind === 'directory' ? decodeUtf8(path) : [])).sort(),
  };
}

function diskOf({ disk }: Host): Snapshot['disk'] {
  const mounts = [...disk.mounts.values()].filter(({ device }) => device.startsWith('/dev/'));
  return Object.fromEntries(
    mounts.map((mount) => [
      mount.path,
      {
        device: mount.device,
        fstype: mount.type,
        total_mb: megabytes(mount.totalBytes),
        used_mb: megabytes(mount.usedBytes),
        available_mb: megabytes(availableBytes(mount)),
      },
    ]),
  );
}

export function snapshotOf(world: World): Snapshot {
  const host = firstHost(world);
  const { total, used, free, available, buffers, cached, swapTotal, swapUsed } = memoryOf(host);
  return {
    ...treeOf(host),
    processes: processTable(world),
    disk: diskOf(host),
    memory: {
      total_mb: megabytes(total),
      used_mb: megabytes(used),
      free_mb: megabytes(free),
      available_mb: megabytes(available),
      buffers_mb: megabytes(buffers),
      cached_mb: megabytes(cached),
      swap_total_mb: megabytes(swapTotal),
      swap_used_mb: megabytes(swapUsed),
      swap_free_mb: megabytes(swapTotal - swapUsed),
    },
  };
}
