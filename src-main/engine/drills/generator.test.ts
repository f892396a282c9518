import { expect, it } from 'vitest';
import { DRILL_IDS, drillNamed } from '../testing/drills.ts';
import { fleetNamed } from '../testing/sandbox.ts';
import { checkDrill } from './check.ts';
import { kindsOf, parseDrill } from './drill.ts';
import { generateDrill } from './generator.ts';

const drills = DRILL_IDS.map(drillNamed);
const generate = (fleet: string, level: number, seed: number, aimAt?: string) =>
  generateDrill(drills, { fleet: fleetNamed(fleet), level, seed, aimAt });

it.each([
  ['single-host', 3],
  ['shop', 2],
  ['shop', 5],
])('makes a sound drill for %s at level %i', (fleet, level) => {
  const drill = generate(fleet, level, 11);
  expect(drill.faults.length).toBeGreaterThanOrEqual(Math.ceil(level / 2));
  expect(checkDrill(drill, fleetNamed(fleet), 11).filter((finding) => !finding.passed)).toEqual([]);
});

it.each(['web-tier', 'three-dc'])('finds a drill of the highest level for %s', (fleet) => {
  expect(generate(fleet, 5, 1).faults.length).toBeGreaterThan(1);
});

it('makes the same drill from the same seed, and another from another', () => {
  expect(generate('shop', 3, 1).source).toBe(generate('shop', 3, 1).source);
  expect(generate('shop', 3, 2).source).not.toBe(generate('shop', 3, 1).source);
});

it('includes the kind that it is aimed at, even from above its level', () => {
  expect(kindsOf(generate('shop', 2, 1, 'retry_storm'))).toContain('retry_storm');
});

it('offers nothing that cannot be solved', () => {
  const source = drillNamed('process_recovery').source.replace('type: outage', 'type: latent');
  const order = { fleet: fleetNamed('single-host'), level: 2, seed: 1 };
  expect(() => generateDrill([parseDrill(source, 'mine.yaml')], order)).toThrow('No solvable drill');
});
