import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { FAULT_KINDS } from '../faults/index.ts';
import { beside } from '../faults/signs.ts';
import { installedWorld } from '../fleets/template.ts';
import { DRILL_IDS, drillNamed, start } from '../testing/drills.ts';
import { fleetNamed } from '../testing/sandbox.ts';
import { kindsOf, TIERS } from './drill.ts';

const drills = DRILL_IDS.map(drillNamed);

it("has CloudSRE's 56 scenarios in its five tiers", () => {
  const counts = TIERS.map((tier) => drills.filter((drill) => drill.tier === tier).length);
  expect(counts).toEqual([26, 4, 17, 4, 5]);
});

it('gives each drill a title of its own', () => {
  const titles = drills.map((drill) => drill.title);
  expect(titles.filter((title, index) => titles.indexOf(title) !== index)).toEqual([]);
});

it('has a drill and a row in the manual for every kind of fault', () => {
  const manual = readFileSync(new URL('../../../docs/faults.md', import.meta.url), 'utf8');
  const used = new Set(drills.flatMap(kindsOf));
  expect([...FAULT_KINDS.keys()].filter((kind) => !used.has(kind) || !manual.includes(`\`${kind}\``))).toEqual([]);
});

/** Restarts every service up to three times over, and resolves as soon as that would pass. */
function restartEverything(id: string): number | undefined {
  const { episode, finish } = start(id);
  const world = installedWorld(fleetNamed(drillNamed(id).fleet), 1);
  const restarts = [...world.fleet.services.keys()].map((name) => beside(world, name, 'sudo systemctl restart {unit}'));
  for (let round = 0; round < 3 && !episode.scorecard; round++) {
    episode.runLine(`${restarts.join('; ')}; sleep 20`);
    if (episode.assess().outcome === 'solved') return finish().score;
  }
  return undefined;
}

it('lets restarting everything in a loop solve at most a quarter, and score at most 60', { timeout: 900_000 }, () => {
  const scores = DRILL_IDS.flatMap((id) => restartEverything(id) ?? []);
  expect(scores.length).toBeGreaterThan(0);
  expect(scores.length).toBeLessThanOrEqual(DRILL_IDS.length / 4);
  expect(Math.max(...scores)).toBeLessThanOrEqual(60);
});
