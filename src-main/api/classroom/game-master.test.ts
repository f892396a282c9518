import { expect, test } from 'vitest';
import { Client } from '../testing/client.ts';
import { verifyStored } from './verify.ts';

test('only the game master steers a room, and what they did resumes and verifies', async () => {
  const client = new Client();
  const { gameMaster } = client.api;
  const order = { drill: 'first_page', mode: 'practice', seed: 1 } as const;
  await expect(client.call('room.start', order)).rejects.toThrow('only the desktop app');
  gameMaster.on('summoned', () => {});
  const { id } = (await client.call('room.start', order)).summary;
  client.id = id;
  const fault = gameMaster.view?.injectable.find(({ label }) => label.includes('postgres, stopped'))?.token ?? 0;
  await expect(client.call('episode.input', { id, input: { kind: 'inject', fault } })).rejects.toThrow(
    'Only the game master',
  );

  expect(gameMaster.send({ kind: 'line', terminal: 1, text: 'ls' })).not.toBeNull();
  expect(gameMaster.send({ kind: 'pause', paused: true })).toBeNull();
  await client.call('episode.pause', { id, paused: false });
  await expect(client.send('uptime')).rejects.toThrow('paused the drill');
  expect(gameMaster.send({ kind: 'inject', fault })).toBeNull();
  expect(gameMaster.send({ kind: 'stakeholder', from: 'Dana', asks: 'How long?' })).toBeNull();
  gameMaster.send({ kind: 'pause', paused: false });
  await client.run('sleep 1');

  await client.call('episode.leave', { id });
  expect(gameMaster.view).toBeNull();
  await client.resume(id);
  expect(await client.run('systemctl is-active postgres')).toBe('inactive\n');
  expect(gameMaster.view).toMatchObject({
    faults: [{ present: true }, { component: 'postgres', present: true }],
    questions: [{ from: 'Dana' }],
  });
  await client.run('incident giveup');
  expect(verifyStored(client.workspace, id).verification).toBe('genuine');
  expect(client.workspace.history.progress().size).toBe(0);

  const alone = (await client.call('episode.start', order)).summary.id;
  await expect(client.call('room.open', { id: alone })).rejects.toThrow('started for a room');
});
