import { type Bytes, joinLines } from '../../text/bytes.ts';
import { hash } from '../../world/chance.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { type Inode, parseOnce } from '../../world/files/disk.ts';
import { type Files, filesAsRoot } from '../../world/files/files.ts';
import type { Host, World } from '../../world/world.ts';
import { filesOf, type Placed } from '../service.ts';
import { addRows } from './database.ts';
import { stored } from './role.ts';

/** Each waiting job is one file here, so `ls`, `mv` and `rm` work on the queue as they would on any spool. */
export const QUEUE_DIRECTORY = '/data/queue';
export const DEAD_DIRECTORY = '/data/queue-dead';
export const CONTROL_FILE = '/data/queue.state';
export const QUEUE_LIMIT = 1000;
export const USUAL_DRAIN_RATE = 40;
/** A drain that is asked for by rate goes on until nothing waits. */
export const UNTIL_EMPTY = 1_000_000;

/** The jobs that were accepted, by name, until they are done. No command can change it. */
interface Ledger {
  accepted: number;
  done: number;
  outstanding: Set<Bytes>;
}

/** How jobs are handed to the worker. A drain overrides a pause, and ends when `left` is used up or nothing waits. */
export interface Control {
  paused: boolean;
  drain: { perSecond: number; left: number } | null;
}

export const ledgerOf = (host: Host): Ledger =>
  stored({ host }, QUEUE_DIRECTORY, () => ({ accepted: 0, done: 0, outstanding: new Set() }));

/** Oldest first. */
export const waitingJobs = (files: Files): ReadonlyMap<Bytes, number> =>
  files.peek(QUEUE_DIRECTORY)?.entries ?? new Map();

export function oldestJob(host: Host, files: Files): Inode | undefined {
  return host.disk.inodes.get(waitingJobs(files).values().next().value ?? 0);
}

/** Adds as many jobs as fit, and gives how many that was. */
export function enqueue(placed: Placed, type: string, count: number): number {
  const files = filesOf(placed);
  const ledger = ledgerOf(placed.host);
  const room = Math.min(count, QUEUE_LIMIT - waitingJobs(files).size);
  for (let added = 0; added < room; added++) {
    const id = 402_119 + ledger.accepted;
    const name = `job-${id}.json`;
    const body = `{"id":${id},"type":"${type}","customer":${hash(placed.world.seed, '', id) % 48_000}}\n`;
    const path = `${QUEUE_DIRECTORY}/${name}`;
    if (attempt(() => files.write(path, body)) instanceof SystemError) {
      // A full disk leaves an empty file.
      attempt(() => files.unlink(path));
      return added;
    }
    ledger.accepted++;
    ledger.outstanding.add(name);
  }
  return Math.max(0, room);
}

/** The worker takes the customer for a number. */
const isDecodable = (body: Bytes): boolean => /^\s*\{.*"customer"\s*:\s*\d+\s*[,}]/s.test(body);

/** The first of the oldest `count` jobs that the worker cannot decode, and how many wait ahead of it. */
export function firstPoison(world: World, host: Host, count: number): { name: Bytes; ahead: number } | undefined {
  const { outstanding } = ledgerOf(host);
  let ahead = 0;
  for (const [name, number] of waitingJobs(filesAsRoot(world, host))) {
    if (ahead === count) break;
    const inode = host.disk.inodes.get(number);
    if (inode && outstanding.has(name) && !parseOnce(inode, isDecodable)) return { name, ahead };
    ahead++;
  }
  return undefined;
}

export function deadLetter(files: Files, name: Bytes): void {
  attempt(() => files.rename(`${QUEUE_DIRECTORY}/${name}`, `${DEAD_DIRECTORY}/${name}`));
}

/** Takes the oldest `count` out of the queue as done. A file that is no job goes to the dead letters. */
export function acknowledge(placed: Placed, count: number): void {
  const files = filesOf(placed);
  const ledger = ledgerOf(placed.host);
  for (const name of [...waitingJobs(files).keys()].slice(0, count)) {
    const path = `${QUEUE_DIRECTORY}/${name}`;
    if (!ledger.outstanding.has(name)) deadLetter(files, name);
    else if (!attempt(() => files.unlink(path)) && ledger.outstanding.delete(name)) {
      ledger.done++;
      addRows(placed, 'jobs', 1);
    }
  }
}

/** Accepted jobs that are neither done nor anywhere on the host's disks. */
export function lostJobs(host: Host): number {
  if (!host.stores.has(QUEUE_DIRECTORY)) return 0;
  const missing = new Set(ledgerOf(host).outstanding);
  for (const { entries } of missing.size > 0 ? host.disk.inodes.values() : []) {
    entries?.forEach((number, name) => {
      if (missing.has(name) && host.disk.inodes.get(number)?.size) missing.delete(name);
    });
  }
  return missing.size;
}

function parseControl(text: Bytes): Control {
  const number = (key: string): number => Number(new RegExp(`^${key} *= *(\\d{1,9})`, 'm').exec(text)?.[1] ?? 0);
  const drain = { perSecond: number('drain_rate'), left: number('drain_left') };
  return { paused: /^paused *= *true/m.test(text), drain: drain.perSecond > 0 && drain.left > 0 ? drain : null };
}

export function controlOf(files: Files): Control {
  const inode = files.peek(CONTROL_FILE);
  return inode ? parseOnce(inode, parseControl) : { paused: false, drain: null };
}

/** Throws `SystemError`. */
export function setControl(files: Files, change: Partial<Control>): void {
  const { paused, drain } = { ...controlOf(files), ...change };
  const lines = [`paused = ${paused}`, `drain_rate = ${drain?.perSecond ?? 0}`, `drain_left = ${drain?.left ?? 0}`];
  files.write(CONTROL_FILE, joinLines(lines));
}
