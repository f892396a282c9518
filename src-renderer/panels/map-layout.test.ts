import { expect, it } from 'vitest';
import { layOutMap } from './map-layout.ts';

const layOut = (needs: Record<string, string[]>) =>
  layOutMap(Object.entries(needs).map(([name, called]) => ({ name, needs: called })));

it('puts a service after all its callers, and leaves out those with no calls', () => {
  const { spots, edges } = layOut({ db: [], cache: [], app: ['db', 'cache'], lb: ['app', 'db'], cron: ['unknown'] });
  expect(Object.fromEntries(spots)).toEqual({
    lb: { column: 0, row: 0.5 },
    app: { column: 1, row: 0.5 },
    db: { column: 2, row: 0 },
    cache: { column: 2, row: 1 },
  });
  expect(edges).toHaveLength(4);
});

it('gives each service of a cycle its own spot on the map', () => {
  const { spots, columns } = layOut({ a: ['b'], b: ['c'], c: ['a', 'c'] });
  expect([...spots.values()].map(({ column }) => column).sort()).toEqual([0, 1, 2]);
  expect(columns).toBe(3);
});
