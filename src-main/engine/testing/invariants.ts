// What must hold in any world, whatever a player has done to it. Each check throws if it does not.
import assert from 'node:assert/strict';
import { totalSize } from '../world/files/content.ts';
import type { Host, World } from '../world/world.ts';

const isCount = (value: number) => Number.isFinite(value) && value >= 0;

function checkHost({ name, disk, processes, listeners, units, load }: Host): void {
  for (const { path, usedBytes, usedInodes, totalInodes } of disk.mounts.values()) {
    assert(isCount(usedBytes), `${path} of ${name} uses ${usedBytes} bytes`);
    assert(isCount(usedInodes) && usedInodes <= totalInodes, `${path} of ${name} uses ${usedInodes} inodes`);
  }
  for (const { port, pid } of listeners) assert(processes.has(pid), `port ${port} of ${name} has no process`);
  for (const unit of units.values())
    assert(unit.mainPid === null || processes.has(unit.mainPid), `the main process of ${unit.name} is gone`);
  for (const process of processes.values()) {
    assert([process.memoryBytes, process.cpu].every(isCount), `${process.name} uses no real memory or CPU`);
    for (const { path, inode } of process.files) assert(disk.inodes.get(inode), `${path} is open and was freed`);
  }
  assert(load.every(isCount), `the load of ${name} is ${load}`);
}

/** Cheap enough for every step. */
export function checkWorld({ hosts, tally }: World): void {
  assert(Object.values(tally).every(isCount), `the customers' tally is ${Object.values(tally)}`);
  for (const host of hosts.values()) checkHost(host);
}

/** Reads every inode. */
export function checkFiles({ hosts }: World): void {
  for (const { disk } of hosts.values()) {
    for (const { kind, number, size, content, entries } of disk.inodes.values()) {
      if (kind === 'file') assert(isCount(size) && size === totalSize(content), `inode ${number} is not of its size`);
      for (const [name, inode] of entries ?? []) assert(disk.inodes.get(inode), `${name} names a freed inode`);
    }
  }
}
