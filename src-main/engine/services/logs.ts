import type { Bytes } from '../text/bytes.ts';
import { hash } from '../world/chance.ts';
import { timeOn } from '../world/clock.ts';
import { type LineTable, lineRun, lineTable, runSize } from '../world/files/burst.ts';
import { type Block, block, burstIn, type Segment, sizeOf } from '../world/files/content.ts';
import { append, compact, extendLast } from '../world/files/disk.ts';
import { holdFile, releaseFile } from '../world/processes.ts';
import type { World } from '../world/world.ts';
import { filesOf, type Placed } from './service.ts';

const CACHED_TABLES = 2000;
/** More lines than this in one tick are stored as a repeated block. */
const DISTINCT_LINES = 1000;
const FLOOD_BODY_LINES = 16;

/** Opens a log for appending, or reopens it after a rotation. On failure the old one stays open. Throws `SystemError`. */
export function openLog(placed: Placed, path: Bytes, mode = 0o640): void {
  const { host, process } = placed;
  const { inode } = filesOf(placed).openToWrite(path, 'append', mode);
  const old = process.files.find((file) => file.path === path);
  if (old?.inode === inode.number) return;
  if (old) releaseFile(host, process, old);
  holdFile(process, { inode: inode.number, path, access: 'w' });
}

const heldInode = ({ process }: Placed, path: Bytes): number | undefined =>
  process.files.find((file) => file.path === path)?.inode;

/** Writes through the descriptor that was opened for `path`, wherever that file is now. False means a full disk. */
export function writeLog(placed: Placed, path: Bytes, segment: Segment): boolean {
  const { world, host, process } = placed;
  const inode = host.disk.inodes.get(heldInode(placed, path) ?? 0);
  return inode?.kind !== 'file' || append(host.disk, inode.number, segment, process.uid, world.now);
}

/** Keeps a client's text on one line, and from being taken for a template's marks. */
export const printable = (text: Bytes): Bytes => text.replace(/[\0-\x1f]/g, '?');

const tables = new Map<string, LineTable>();

/** The table for one kind of line. `key` must say all that the templates depend on. */
export function cachedTable(key: string, stampFormat: string, templates: () => Bytes[]): LineTable {
  let table = tables.get(key);
  if (table) return table;
  if (tables.size >= CACHED_TABLES) tables.clear();
  table = lineTable(stampFormat, templates());
  tables.set(key, table);
  return table;
}

/** `count` lines from one instant, as a short body that repeats. */
export function flood(table: LineTable, count: number, time: number): Block {
  const run = lineRun(table, hash(count, '', time) % table.templates.length, FLOOD_BODY_LINES);
  return block({ lastRun: run, from: time, to: time }, Math.round(count / FLOOD_BODY_LINES));
}

/** Logs `count` lines spread over the last `windowMs`, without rendering them. False means a full disk. */
export function writeLines(placed: Placed, path: Bytes, table: LineTable, count: number, windowMs: number): boolean {
  const { world, host, process } = placed;
  const inode = host.disk.inodes.get(heldInode(placed, path) ?? 0);
  if (inode?.kind !== 'file' || count === 0) return true;
  const now = timeOn(world, host);
  if (count > DISTINCT_LINES) return writeLog(placed, path, flood(table, count, now));
  const first = hash(world.seed + inode.size, '', world.now) % 65_536;
  const last = inode.content.at(-1);
  const burst = burstIn(last);
  if (last && burst?.to === now && burst.lastRun.table.stampFormat === table.stampFormat) {
    const lastRun = lineRun(table, first, count, burst.lastRun);
    const joined = {
      body: { lastRun, from: burst.from, to: now },
      bodySize: sizeOf(last) + runSize(lastRun),
      times: 1,
    };
    if (extendLast(host.disk, inode.number, joined, process.uid, world.now)) return true;
  }
  // Starting no earlier than the last write keeps the file in order of time.
  const from = Math.min(world.now, Math.max(world.now - windowMs, inode.modifiedAt)) + host.clockErrorMs;
  const lastRun = lineRun(table, first, count);
  const lines = { body: { lastRun, from, to: now }, bodySize: runSize(lastRun), times: 1 };
  return append(host.disk, inode.number, lines, process.uid, world.now);
}

/** The logs of its past would otherwise be most of an episode's memory. */
export function compactLogs({ hosts }: World): void {
  for (const { disk } of hosts.values()) {
    for (const { number, content } of disk.inodes.values()) {
      if (content.length > 2 && content.some(burstIn)) compact(disk, number);
    }
  }
}
