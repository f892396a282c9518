import { expect, it } from 'vitest';
import { bundleOf, forged, scripted, take } from '../testing/bundles.ts';
import { Client } from '../testing/client.ts';
import { verifyStored } from './verify.ts';

const find = (events, type, step?) => events.find((event) => event.type === type && (!step || event.step === step));
const edited =
  (from, to) =>
  ({ setup }) =>
    Object.assign(setup, { drillText: setup.drillText.replace(from, to) });

it('finds each change to a bundle whose checksum was made right again', async () => {
  const { workspace } = new Client();
  const id = await scripted(workspace, 'uptime\ndf -h\nincident update We are looking');
  const bundle = bundleOf(workspace, [id]);
  const cases: [(episode) => unknown, string, string][] = [
    [() => {}, 'genuine', ''],
    [edited(/^/, '# A comment\n'), 'genuine', ''],
    [({ events }) => Object.assign(find(events, 'output', 2), { text: 'Fine\n' }), 'altered', 'At step 2, the output'],
    [({ events }) => events.at(-1).scorecard.score++, 'altered', 'The scorecard says unsolved with'],
    [({ events }) => events.at(-1).scorecard.parts[0].points++, 'altered', 'details of the scorecard'],
    [({ events }) => events.splice(events.indexOf(find(events, 'output', 1)), 1), 'altered', 'At step 1'],
    [({ events }) => find(events, 'frame').frame.traffic++, 'altered', 'panels'],
    [({ events }) => Object.assign(find(events, 'input'), { slice: 2 ** 40 }), 'altered', 'At step 1'],
    [({ setup }) => setup.seed++, 'altered', ''],
    [({ briefing }) => Object.assign(briefing, { story: 'Easy' }), 'altered', 'briefing'],
    [(episode) => Object.assign(episode, { drill: 'disk_space_crisis' }), 'altered', 'filed under'],
    [edited(/minutes: \d+/, 'minutes: 99'), 'altered', 'differs from process_recovery in the library'],
    [edited(/version: \d+/, 'version: 99'), 'unchecked', 'version 99 of process_recovery'],
    [({ setup }) => setup.engineVersion++, 'unchecked', 'engine version'],
  ];
  const instructor = new Client().workspace;
  for (const [edit, verification, reason] of cases) {
    expect(take(instructor, forged(bundle, edit)).added).toEqual([id]);
    expect(verifyStored(instructor, id), `${edit}`).toMatchObject({
      verification,
      reason: expect.stringContaining(reason),
    });
    expect(instructor.history.get(id).record.summary.verification).toBe(verification);
    instructor.history.delete([id]);
  }
});

it('fails a whole and consistent run of an easier drill under a known id', async () => {
  const cheat = new Client().workspace;
  const easy = cheat.library.drill('process_recovery');
  const swapped = { ...easy, id: 'disk_space_crisis', source: easy.source.replace(easy.id, 'disk_space_crisis') };
  const { drills } = cheat.library.shelf;
  drills[drills.findIndex(({ id }) => id === swapped.id)] = swapped;
  cheat.library.drill = () => swapped;
  const id = await scripted(cheat, 'uptime', 1, 'disk_space_crisis');
  expect(verifyStored(cheat, id).verification).toBe('genuine');
  const instructor = new Client().workspace;
  take(instructor, bundleOf(cheat, [id]));
  expect(verifyStored(instructor, id)).toMatchObject({
    verification: 'altered',
    reason: expect.stringContaining('differs from disk_space_crisis'),
  });
});

it('does not let a person pass off a bad run as unscored', async () => {
  const client = new Client();
  await client.start();
  await client.run('uptime');
  await client.call('episode.leave', { id: client.id });
  const { scorecard } = client.workspace.history.get(await scripted(client.workspace, '')).record.events.at(-1);
  const excused = { ...scorecard, outcome: 'unscored', endReason: 'agent-error', score: null };
  const bundle = bundleOf(client.workspace, [client.id]);
  const instructor = new Client().workspace;
  take(
    instructor,
    forged(bundle, ({ events }) => events.push({ type: 'end', at: events.at(-1).at, scorecard: excused })),
  );
  expect(verifyStored(instructor, client.id).reason).toMatch(/At step 2, the scorecard differs/);
});
