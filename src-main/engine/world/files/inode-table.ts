import type { Inode } from './disk.ts';

/** A disk's inodes by number. A copy shares them all, so it costs no more than the ones that were written since the last. */
export class InodeTable {
  /** Those that no copy shares. */
  private own = new Map<number, Inode>();
  /** Never changed once it is made. Its inodes are frozen. */
  private base: ReadonlyMap<number, Inode> = new Map();
  /** What differs from `base`, with null for an inode that is gone. */
  private changes = new Map<number, Inode | null>();
  size = 0;

  get(number: number): Inode | undefined {
    const changed = this.changes.get(number);
    return changed === undefined ? this.base.get(number) : (changed ?? undefined);
  }

  isShared(number: number): boolean {
    return !this.own.has(number);
  }

  set(number: number, inode: Inode): void {
    if (!this.get(number)) this.size++;
    this.changes.set(number, inode);
    this.own.set(number, inode);
  }

  delete(number: number): void {
    if (this.get(number)) this.size--;
    if (this.base.has(number)) this.changes.set(number, null);
    else this.changes.delete(number);
    this.own.delete(number);
  }

  /** Oldest first. */
  values(): Inode[] {
    const inodes: Inode[] = [];
    for (const number of this.base.keys()) {
      const inode = this.get(number);
      if (inode) inodes.push(inode);
    }
    for (const [number, inode] of this.changes) if (inode && !this.base.has(number)) inodes.push(inode);
    return inodes;
  }

  copy(): InodeTable {
    for (const inode of this.own.values()) Object.freeze(inode);
    this.own.clear();
    if (this.changes.size > this.base.size) {
      this.base = new Map(this.values().map((inode) => [inode.number, inode]));
      this.changes.clear();
    }
    const copy = new InodeTable();
    copy.base = this.base;
    copy.changes = new Map(this.changes);
    copy.size = this.size;
    return copy;
  }
}
