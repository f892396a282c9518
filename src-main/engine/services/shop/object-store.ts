import { type Bytes, linesOf } from '../../text/bytes.ts';
import { parseOnce } from '../../world/files/disk.ts';
import type { Files } from '../../world/files/files.ts';
import type { Host } from '../../world/world.ts';
import { digestOf } from './digests.ts';
import { stored } from './role.ts';

export const STORAGE_MOUNT = '/data/storage';
export const PACKS_DIRECTORY = `${STORAGE_MOUNT}/packs`;
export const PARTS_DIRECTORY = `${STORAGE_MOUNT}/incoming`;
export const REPLICA_DIRECTORY = '/data/storage-replica';
export const MANIFEST = `${PACKS_DIRECTORY}/SHA256SUMS`;
/** The feed forgets all but this many changes. */
export const KEPT_CHANGES = 200_000;

/** Each pack's digest, by its name. */
export type Manifest = ReadonlyMap<Bytes, string>;

function parseManifest(text: Bytes): Manifest {
  const listings = linesOf(text).map((line) => /^([\da-f]{64}) [ *]([\w.-]+)$/.exec(line) ?? []);
  return new Map(listings.flatMap(([, digest, name]) => (digest && name ? [[name, digest]] : [])));
}

export function manifestOf(files: Files): Manifest {
  const inode = files.peek(MANIFEST);
  return inode ? parseOnce(inode, parseManifest) : new Map();
}

/** The packs that are missing from a directory, or differ there from the manifest. */
export function badPacks(files: Files, manifest: Manifest, directory = PACKS_DIRECTORY): Bytes[] {
  return [...manifest.keys()].filter((name) => digestOf(files, `${directory}/${name}`) !== manifest.get(name));
}

/** Changes to the catalogue are numbered. `head` is the latest. */
export const feedOf = (host: Host): { head: number } => stored({ host }, STORAGE_MOUNT, () => ({ head: 48_210_000 }));
