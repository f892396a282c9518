// Whatever a file or a request holds, it is taken or refused. Nothing is put down to a fault of ours.
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { parse, stringify } from 'yaml';
import { parseDrill } from '#engine/drills/drill.ts';
import { Episode } from '#engine/episode.ts';
import { damaged, samples, warped } from '#engine/testing/fuzz.ts';
import { resource } from '#engine/testing/sandbox.ts';
import type { Dice } from '#engine/world/chance.ts';
import { ExportFormat } from '#shared/exports.ts';
import { temporaryFolder } from '../history/testing/samples.ts';
import { parseAssignment } from './classroom/assignments-file.ts';
import { UserError } from './errors.ts';
import { readFleet } from './library.ts';
import { RESOURCES } from './places.ts';
import { bundleOf, forged, scripted, take } from './testing/bundles.ts';
import { Client } from './testing/client.ts';

const ASSIGNMENT =
  'id: a\ntitle: Week 1\nmode: exam\nattempts: 2\ndrills:\n  - first_page\n  - { drill: b, minutes: 5 }\n';

const spoiled = (dice: Dice, yaml: string) =>
  dice.fraction() < 0.5 ? damaged(dice, yaml) : stringify(warped(dice, parse(yaml)));

/** Gives undefined for a refusal. */
function takenOrRefused<Value>(input: string, read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof UserError)) expect.soft(error.stack, input.slice(0, 3000)).toBeUndefined();
    return undefined;
  }
}

it('drills, of which every tenth that is read is also started', () => {
  const { library } = new Client().workspace;
  const terms = { seed: 1, mode: 'practice', attended: false, root: false, actor: 'test' } as const;
  const texts = samples('drills', 150, (dice) => spoiled(dice, dice.pick(library.shelf.drills).source));
  const drills = texts.flatMap((text) => takenOrRefused(text, () => parseDrill(text, 'a.yaml')) ?? []);
  expect(drills.length).toBeGreaterThan(0);
  for (const drill of drills.filter((_, index) => index % 10 === 0))
    takenOrRefused(drill.source, () => new Episode({ drill, fleet: library.fleet(drill.fleet), ...terms }));
});

it('fleets', () => {
  const names = readdirSync(`${RESOURCES}/fleets`).filter((name) => name.endsWith('.yaml'));
  const texts = samples('fleets', 6, (dice) => spoiled(dice, resource(`fleets/${dice.pick(names)}`)));
  const path = join(temporaryFolder(), 'a.yaml');
  function read(text: string) {
    writeFileSync(path, text);
    return readFleet(path);
  }
  expect(texts.map((text) => takenOrRefused(text, () => read(text)))).toContain(undefined);
});

it('assignments', () => {
  const texts = samples('assignments', 200, (dice) => spoiled(dice, ASSIGNMENT));
  expect(texts.map((text) => takenOrRefused(text, () => parseAssignment(text, 'a.yaml')))).toContain(undefined);
});

it('bundles with a right checksum, which once imported can be listed and exported', async () => {
  const faults = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => faults.mockRestore());
  const { workspace } = new Client();
  const bundle = bundleOf(workspace, [await scripted(workspace, 'uptime\nsudo rm -rf /var/lib/postgresql')]);
  const instructor = new Client();
  let imported = 0;
  for (const dice of samples('bundles', 16, (same) => same)) {
    let changed = '';
    const edit = (episode) => {
      const key = dice.pick([...Object.keys(episode), 'events', 'setup', 'briefing']);
      // Most of a log is frames, and its end holds the most.
      if (key === 'events') episode.events = episode.events.slice(0, -8).concat(warped(dice, episode.events.slice(-8)));
      else episode[key] = warped(dice, episode[key]);
      changed = `${key}: ${JSON.stringify(key === 'events' ? episode.events.slice(-8) : episode[key])?.slice(0, 2000)}`;
    };
    const [id] = take(instructor.workspace, forged(bundle, edit)).added;
    if (id) {
      imported++;
      await instructor.api.call('class.get', {});
      for (const format of ExportFormat.options) await instructor.api.call('history.export', { id, format });
      instructor.workspace.history.delete([id]);
    }
    expect
      .soft(
        faults.mock.calls.splice(0).map(([error]) => error.stack),
        changed,
      )
      .toEqual([]);
  }
  expect(imported).toBeGreaterThan(0);
});
