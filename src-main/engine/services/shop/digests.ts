import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { type Bytes, toByteArray } from '../../text/bytes.ts';
import { parseOnce } from '../../world/files/disk.ts';
import type { Files } from '../../world/files/files.ts';

const sha256Of = (text: Bytes): string => bytesToHex(sha256(toByteArray(text)));

/** What `sha256sum` prints for a small file. It is worked out once for each version of the file. */
export function digestOf(files: Files, path: Bytes): string | undefined {
  const inode = files.peek(path);
  return inode && parseOnce(inode, sha256Of);
}
