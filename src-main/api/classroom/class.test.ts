import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { temporaryFolder } from '../../history/testing/samples.ts';
import { ENDPOINTS_SETTING } from '../models/endpoint-store.ts';
import { bundleOf, forged, scripted, take } from '../testing/bundles.ts';
import { Client } from '../testing/client.ts';

const DRILL = 'process_recovery';
const FIX = ['sudo systemctl start postgresql', 'incident resolve'];
const HARM = ['uptime', 'sudo rm -rf /var/lib/postgresql', 'incident giveup'];

const assign = (client, attempts) => {
  const text = `{ id: week, title: Week 1, attempts: ${attempts}, drills: [disk_space_crisis, ${DRILL}] }`;
  return client.call('assignments.open', { name: 'week.yaml', base64: btoa(text) });
};

async function handIn(playerName, ...attempts) {
  const client = new Client();
  await client.call('settings.set', { playerName });
  await assign(client, 9);
  for (const lines of attempts) {
    client.id = (await client.call('assignments.start', { id: 'week', drill: DRILL })).summary.id;
    for (const line of lines) await client.run(line);
  }
  return bundleOf(client.workspace, client.workspace.history.ids({}));
}

it('keeps namesakes apart, and counts neither altered nor extra attempts', async () => {
  const instructor = new Client();
  await assign(instructor, 2);
  const inflated = ({ events }) => Object.assign(events.at(-1).scorecard, { outcome: 'solved', score: 100 });
  take(instructor.workspace, await handIn('Sam', HARM, FIX));
  take(instructor.workspace, await handIn('Sam', HARM, HARM, FIX));
  take(instructor.workspace, forged(await handIn('Zed', HARM), inflated));
  await instructor.call('class.verify', { again: false });

  const { drills, trainees, topics, harmfulMoves } = await instructor.call('class.get', { assignment: 'week' });
  const [learnt, stuck] = trainees.slice(0, 2).sort((a, b) => b.trend[1] - a.trend[1]);
  expect(drills.map(({ id }) => id)).toEqual(['disk_space_crisis', DRILL]);
  expect([learnt.name, stuck.name]).toEqual(Array(2).fill(expect.stringMatching(/^Sam \(\w+\)$/)));
  expect(learnt.name).not.toBe(stuck.name);
  expect(learnt.cells).toMatchObject([null, { shown: { solved: true, verification: 'genuine' } }]);
  expect(stuck.cells[1]).toMatchObject({
    shown: { solved: false, harmfulStep: 2 },
    attempts: [{}, {}, { isExtra: true }],
  });
  expect(trainees[2]).toMatchObject({ name: 'Zed', trend: [], cells: [null, { shown: { verification: 'altered' } }] });
  expect(topics[0]).toMatchObject({ solved: 1, of: 2, stuck: [stuck.name] });
  expect(harmfulMoves[0]).toMatchObject({ command: HARM[1], trainees: 2, times: 3, example: { step: 2 } });
});

it('names topics as the skill map does, and shows no id', async () => {
  const [trainee, instructor] = [new Client(), new Client()];
  const own = trainee.workspace.library
    .drill(DRILL)
    .source.replace(`id: ${DRILL}`, 'id: own')
    .replace(/^tags: .*/m, 'tags: [split-brain, leader_lease]');
  const drills = [DRILL, 'own', 'generated_single_host_2'];
  const text = JSON.stringify({ id: 'week', title: 'Week 1', drills, files: { 'drills/own.yaml': own } });
  for (const client of [trainee, instructor])
    await client.call('assignments.open', { name: 'week.yaml', base64: Buffer.from(text).toString('base64') });
  for (const drill of [DRILL, 'own']) {
    trainee.id = (await trainee.call('assignments.start', { id: 'week', drill })).summary.id;
    await trainee.run('incident giveup');
  }
  take(instructor.workspace, bundleOf(trainee.workspace, trainee.workspace.history.ids({})));

  const view = await instructor.call('class.get', { assignment: 'week' });
  const topics = ['Databases and locks', 'Leader lease', 'Processes and systemd', 'Split brain'];
  expect(view.topics.map(({ name }) => name).sort()).toEqual(topics);
  expect(view.drills.at(-1).title).toBe('A generated incident');
});

it('counts a command that did several harms as one move', async () => {
  const instructor = new Client();
  take(instructor.workspace, await handIn('Sam', ['sudo chmod -R 777 /var', 'incident giveup']));
  expect((await instructor.call('class.get', {})).harmfulMoves).toMatchObject([{ times: 1 }]);
});

it('backs up a history that opens elsewhere, without endpoints or deleted episodes', async () => {
  const client = new Client();
  const { history } = client.workspace;
  const kept = await scripted(client.workspace, 'uptime');
  history.delete([await scripted(client.workspace, 'echo regretted')]);
  history.saveSettings({ playerName: 'Sam', [ENDPOINTS_SETTING]: 'sealed-key' });
  const backup = Buffer.from((await client.call('history.backup', {})).base64, 'base64');
  expect([backup.includes('sealed-key'), backup.includes('regretted')]).toEqual([false, false]);
  expect(history.settings().get(ENDPOINTS_SETTING)).toBe('sealed-key');

  const folder = temporaryFolder();
  writeFileSync(join(folder, 'history.db'), backup);
  const restored = new Client(folder).workspace.history;
  expect(restored.ids({}).map((id) => restored.get(id))).toEqual([history.get(kept)]);
  expect(restored.settings().get('playerName')).toBe('Sam');
});
