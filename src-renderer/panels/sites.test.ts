import { expect, it } from 'vitest';
import { rivalLeaders, spansOf } from './sites.ts';

it('stacks parallel links, passes a long one over them, and leaves out those inside a datacenter', () => {
  const hosts = ['a1', 'a2', 'b1', 'c1'].map((name) => ({ name, group: name[0] }));
  const links = ['c1 a1', 'a1 b1', 'a2 b1', 'b1 c1', 'a1 a2']
    .map((ends) => ends.split(' '))
    .map(([from, to]) => ({ from, to }));
  expect(spansOf({ hosts, links }).map(({ left, right, lane }) => [left, right, lane])).toEqual([
    [0, 1, 0],
    [0, 1, 1],
    [1, 2, 0],
    [0, 2, 2],
  ]);
});

it('takes leaders for rivals only within one cluster', () => {
  const leader = (name: string) => ({ name, group: name.slice(-3), role: 'leader' });
  const [first, second, cache] = ['ledger-dc1', 'ledger-dc2', 'cache-dc1'].map(leader);
  expect(rivalLeaders([first, { ...second, role: 'replica' }, cache])).toEqual([]);
  expect(rivalLeaders([first, second, cache])).toEqual([[first, second]]);
});
