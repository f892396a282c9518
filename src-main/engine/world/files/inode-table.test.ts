import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { blankInode } from './disk.ts';
import { InodeTable } from './inode-table.ts';

const SEED = { kind: 'file', mount: '/', mode: 0o644, uid: 0, gid: 0 } as const;

it('behaves like a map whose copies go their own ways', async () => {
  const moves = fc.array(fc.tuple(fc.constantFrom('set', 'set', 'delete', 'copy'), fc.nat(), fc.nat(8)), {
    size: 'medium',
  });
  const property = fc.property(moves, (list) => {
    const pairs = [{ table: new InodeTable(), model: new Map() }];
    for (const [time, [move, which, number]] of list.entries()) {
      const { table, model } = pairs[which % pairs.length];
      const inode = blankInode(number, SEED, time);
      if (move === 'copy') pairs.push({ table: table.copy(), model: new Map(model) });
      else for (const each of [table, model]) each[move](number, inode);
      if (move === 'copy') expect(table.values().every((each) => table.isShared(each.number))).toBe(true);
    }
    for (const { table, model } of pairs) {
      expect(table.size).toBe(model.size);
      expect(new Map(table.values().map((inode) => [inode.number, inode]))).toEqual(model);
      for (let number = 0; number <= 8; number++) expect(table.get(number)).toBe(model.get(number));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});
