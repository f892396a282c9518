import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { describe, expect, test, vi } from 'vitest';
import { temporaryFolder } from '../history/testing/samples.ts';
import { Library } from './library.ts';
import { runEpisode } from './playing/run.ts';
import { Client, DRILL } from './testing/client.ts';
import { Workspace } from './workspace.ts';

function alter(folder: string, sql: string) {
  new Sqlite(join(folder, 'history.db')).exec(sql).close();
}

describe('playing', () => {
  test('every event is in the history before it is pushed', async () => {
    const client = new Client();
    const { events, summary } = await client.start();
    const reader = new Workspace(client.folder);
    const lags: number[] = [];
    client.api.subscribe(() => {
      lags.push(events.length + client.events.length - reader.history.get(summary.id).record.events.length);
    });
    expect(await client.run('echo hello')).toBe('hello\n');
    expect(new Set(lags)).toEqual(new Set([0]));
    expect(reader.history.get(summary.id).record.events).toEqual([...events, ...client.events]);
    reader.close();
  });

  test('solving the guided drill moves `next` along the first path', async () => {
    const client = new Client();
    const { drills, next: first } = await client.call('drills.list', {});
    const next = first.drill;
    expect(drills.find(({ id }) => id === next)).toMatchObject({ guided: true, attempts: 0 });

    const elsewhere = new Workspace(temporaryFolder());
    const { steps } = await runEpisode(elsewhere, {
      drill: next,
      seed: 1,
      root: false,
      player: { agent: 'reference' },
    });
    elsewhere.close();
    client.id = (await client.call('episode.start', { drill: next, mode: 'practice', seed: 1 })).summary.id;
    for (const { command } of steps) await client.run(command);
    if (!client.events.some(({ type }) => type === 'end')) await client.run('incident resolve');

    const after = await client.call('drills.list', {});
    expect(after.drills.find(({ id }) => id === next)).toMatchObject({ solved: true, attempts: 1 });
    expect(after.next).toEqual({ drill: 'tools_logs', reason: 'First steps, 2 of 7' });
    await expect(client.send('ls')).rejects.toThrow('not running');
  });

  test('a surprise is named nowhere until it ends', async () => {
    const client = new Client();
    const started = await client.call('episode.start', { mode: 'practice' });
    const { id } = started.summary;
    client.id = id;
    await client.run('incident brief; incident status');
    await client.call('episode.leave', { id });
    const seen = JSON.stringify([
      started,
      await client.resume(id),
      await client.call('history.list', { limit: 5 }),
      await client.call('history.export', { id, format: 'json' }),
      await client.call('history.export', { id, format: 'md' }),
      client.pushes,
    ]);

    await client.run('incident giveup');
    const drill = new Library().drill((await client.call('history.get', { id })).summary.drill);
    expect(seen).not.toContain(drill.id);
    expect(seen).not.toContain(drill.title);
  });

  test('a refused input changes nothing', async () => {
    const client = new Client();
    await client.start();
    await expect(client.send('x'.repeat(100_000))).rejects.toThrow();
    await expect(client.call('episode.input', { id: client.id, input: { kind: 'wait', ms: -1 } })).rejects.toThrow(
      'ms',
    );
    expect(client.events).toEqual([]);
    expect(await client.run('echo still here')).toBe('still here\n');
  });

  test('what cannot be recorded is not shown, and the episode resumes from before it', async () => {
    const client = new Client();
    const { events } = await client.start();
    vi.spyOn(console, 'error').mockImplementationOnce(() => {});
    alter(client.folder, "CREATE TRIGGER fault BEFORE INSERT ON events BEGIN SELECT RAISE(ABORT, 'no room'); END");
    await client.send('echo lost');
    expect(client.pushes).toEqual([{ kind: 'failed', id: client.id, error: expect.stringContaining('no room') }]);

    alter(client.folder, 'DROP TRIGGER fault');
    expect((await client.resume(client.id)).events).toEqual(events);
  });
});

describe('resuming', () => {
  test('gives the same episode as never having stopped', async () => {
    const [before, after] = ['cd /tmp; name=kept; echo one > file; sleep 20', 'echo $name; cat file; date; df'];
    const straight = new Client();
    await straight.start();
    await straight.run(before);
    const expected = await straight.run(after);

    const first = new Client();
    await first.start();
    await first.run(before);
    await first.api.close();
    const second = new Client(first.folder);
    await Promise.all([second.resume(first.id), second.resume(first.id)]);
    expect(await second.run(after)).toBe(expected);
    expect(expected).toMatch(/^kept\none\n/);
    const logOf = async (client: Client) => (await client.call('history.get', { id: client.id })).events;
    expect(await logOf(second)).toEqual(await logOf(straight));
  });

  test.each([
    ['tail -f /var/log/nginx/access.log', 2],
    ['yes', 2],
    ['sleep 500', 2],
    ['while true; do :; done', 0],
  ])('goes on in the middle of `%s`, after %i waits', async (command, waits) => {
    const client = new Client();
    await client.start('on-call');
    await client.send(command);
    await vi.waitFor(() => expect(client.events.filter(({ type }) => type === 'input').length).toBeGreaterThan(waits), {
      timeout: 60_000,
    });
    await client.call('episode.leave', { id: client.id });
    await client.resume(client.id);
    await client.call('episode.input', { id: client.id, input: { kind: 'signal', terminal: 1, signal: 'INT' } });
    await vi.waitFor(() => expect(client.events).toContainEqual(expect.objectContaining({ command, status: 130 })), {
      timeout: 60_000,
    });
    await client.call('episode.leave', { id: client.id });
    expect((await client.resume(client.id)).summary).toMatchObject({ state: 'live', steps: 1 });
  });

  test('is refused while another process plays', async () => {
    const first = new Client();
    await first.start();
    await expect(new Client(first.folder).resume(first.id)).rejects.toThrow('being played');
  });

  test('says where a changed simulation differs, and keeps the replay', async () => {
    const client = new Client();
    await client.start();
    await client.run('echo same');
    await client.run('df');
    await client.call('episode.leave', { id: client.id });
    alter(client.folder, 'DROP TRIGGER events_are_append_only');
    alter(client.folder, "UPDATE events SET data = replace(data, 'Avail', 'Free') WHERE typeof(data) = 'text'");
    const { events } = await client.call('history.get', { id: client.id });

    await expect(client.resume(client.id)).rejects.toThrow('from step 2');
    expect(await client.call('history.get', { id: client.id })).toMatchObject({
      summary: { state: 'replay-only' },
      events,
    });
  });
});

test('settings last, and name the player', async () => {
  const client = new Client();
  await client.call('settings.set', { playerName: ' Ada ', fontSize: 18, screenReader: true });
  await client.call('settings.set', { theme: 'dark' });
  expect(await new Client(client.folder).call('settings.get', {})).toEqual({
    playerName: 'Ada',
    fontSize: 18,
    screenReader: true,
    theme: 'dark',
    dataFolder: client.folder,
  });
  expect((await client.start()).summary.player).toBe('Ada');
});

test('the interface cannot name a file as a drill', async () => {
  const drill = join(import.meta.dirname, `../../resources/drills/${DRILL}.yaml`);
  await expect(new Client().call('episode.start', { drill, mode: 'practice' })).rejects.toThrow('There is no drill');
});

test('an unwritable data folder stops a drill from starting', async () => {
  const file = join(temporaryFolder(), 'file');
  writeFileSync(file, '');
  await expect(new Client(file).start()).rejects.toThrow('Cannot write to the data folder');
});
