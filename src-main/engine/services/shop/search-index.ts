import type { Bytes } from '../../text/bytes.ts';
import { KIB } from '../../text/sizes.ts';
import { hash, hex32 } from '../../world/chance.ts';
import { filler } from '../../world/files/content.ts';
import { parseOnce } from '../../world/files/disk.ts';
import type { Files } from '../../world/files/files.ts';
import { digestOf } from './digests.ts';

export const INDEX_DIRECTORY = '/data/search';
export const INDEX_FILE = `${INDEX_DIRECTORY}/products.idx`;
export const COMMIT_FILE = `${INDEX_DIRECTORY}/commit`;
const POSTINGS = 'SIDX\0\x03\x01\x10\0\0\x1c\x04\0\x17\0\0';
const INDEX_BYTES = 48 * KIB;

/** What the index must hash to, and the last change of storage's feed that is in it. */
export interface Commit {
  checkpoint: number;
  digest: string;
}

/** It carries its own checksum, so the checkpoint cannot be moved past changes that were never indexed. */
function commitText({ checkpoint, digest }: Commit): Bytes {
  const fields = `checkpoint ${checkpoint}\nsha256 ${digest}\n`;
  return `${fields}check ${hex32(hash(0, fields))}\n`;
}

function parseCommit(text: Bytes): Commit | undefined {
  const [, checkpoint, digest = ''] = /^checkpoint (\d+)\nsha256 (\w+)\n/.exec(text) ?? [];
  const commit = { checkpoint: Number(checkpoint), digest };
  return commitText(commit) === text ? commit : undefined;
}

/** The commit of an index that is whole, or else why it cannot be opened. */
export function openIndex(files: Files): Commit | Bytes {
  const inode = files.peek(COMMIT_FILE);
  const digest = digestOf(files, INDEX_FILE);
  if (!inode || !digest) return `${inode ? INDEX_FILE : COMMIT_FILE} does not exist`;
  const commit = parseOnce(inode, parseCommit);
  if (!commit) return `${COMMIT_FILE} fails its checksum`;
  if (commit.digest === digest) return commit;
  return `${INDEX_FILE} fails its checksum (expected ${commit.digest.slice(0, 8)}, found ${digest.slice(0, 8)})`;
}

/** Throws `SystemError`. */
export const writeCommit = (files: Files, commit: Commit): void => files.write(COMMIT_FILE, commitText(commit));

/** Throws `SystemError`. */
export function writeIndex(files: Files, checkpoint: number): void {
  files.makeDirectories(INDEX_DIRECTORY);
  for (const path of [INDEX_FILE, COMMIT_FILE]) if (files.peek(path, false)) files.unlink(path);
  files.write(INDEX_FILE, filler(POSTINGS, INDEX_BYTES));
  writeCommit(files, { checkpoint, digest: digestOf(files, INDEX_FILE) ?? '' });
}
