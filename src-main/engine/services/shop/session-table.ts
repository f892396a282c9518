import { type Bytes, joinLines, linesOf } from '../../text/bytes.ts';
import { hash } from '../../world/chance.ts';
import { parseOnce } from '../../world/files/disk.ts';
import type { Files } from '../../world/files/files.ts';

/** Says which node holds each shard of customers' sessions. Without it, no session cookie can be matched. */
export const SESSIONS_FILE = '/data/loadbalancer/sessions';
const HEADER = 'shop-sessions 1';
const SHARDS = 16;

const entryFor = (shard: number): Bytes =>
  `shard ${String(shard).padStart(2, '0')} shop-1 ${(hash(0, 'session shard', shard) >>> 0).toString(16).padStart(8, '0')}`;

const TABLE = [HEADER, ...Array.from({ length: SHARDS }, (_, shard) => entryFor(shard))];

function findDamage(text: Bytes): Bytes | undefined {
  const lines = linesOf(text);
  const index = TABLE.findIndex((line, at) => lines[at] !== line);
  if (index < 0) return undefined;
  return `${SESSIONS_FILE}:${index + 1}: ${index < lines.length ? 'bad checksum' : 'unexpected end of file'}`;
}

export const hasSessionTable = (files: Files): boolean => Boolean(files.peek(SESSIONS_FILE)?.size);

export function sessionDamage(files: Files): Bytes | undefined {
  const inode = files.peek(SESSIONS_FILE);
  return inode?.size ? parseOnce(inode, findDamage) : undefined;
}

/** Throws `SystemError`. */
export function writeSessionTable(files: Files): void {
  files.write(SESSIONS_FILE, joinLines(TABLE));
}
