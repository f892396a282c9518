import { expect, it } from 'vitest';
import { REQUEST_BYTES } from '#shared/limits.ts';
import { lab, START_DB, V1 } from '../testing/chaoslab.ts';

it('sends a step to every socket of the environment, and to no other', async () => {
  const { open } = await lab();
  const { watch, state } = await open();
  const [first, second, stranger] = [await watch(), await watch(), await (await open()).watch()];
  const output = {
    type: 'output',
    command: 'echo hi',
    output: 'hi\n',
    score: 0,
    reward: -0.01,
    step: 1,
    max_steps: 50,
    done: false,
    exit_code: 0,
  };
  expect([await first.ask({ action: 'step', command: 'echo hi' }), await second.next()]).toEqual([output, output]);
  expect(await first.ask({ action: 'state' })).toEqual({ type: 'state', data: await state() });
  expect(await stranger.ask({ action: 'state' })).toMatchObject({ type: 'state', data: { episode_step: 0 } });
});

it('refuses a step after the end, and a reset brings the fault back under the same id', async () => {
  const { open, get } = await lab({ capacity: 1 });
  const { id, opening, watch, step } = await open();
  const { ask } = await watch();
  expect(await ask({ action: 'step', command: START_DB })).toMatchObject({ score: 1, done: true });
  expect(await ask({ action: 'step', command: 'ls' })).toEqual({
    type: 'error',
    message: expect.stringContaining('over'),
  });
  expect(await ask({ action: 'reset' })).toEqual({
    type: 'reset',
    observation: opening.observation,
    info: opening.info,
  });
  expect((await get(`${V1}/env`)).body.environments).toEqual({ [id]: expect.objectContaining({ score: 0, step: 0 }) });
  expect(await ask({ action: 'step', command: 'true' })).toMatchObject({ step: 1, done: false });
  expect((await step(START_DB)).reward).toBe(0.99);
});

it('answers a bad message, and goes on', async () => {
  const { ask } = await (await (await lab()).open()).watch();
  for (const [frame, message] of [
    ['{', 'Invalid JSON'],
    ['null', 'Invalid JSON'],
    [{ action: 'step' }, "Missing 'command'"],
    [{ action: 'step', command: 7 }, "Missing 'command'"],
    [{ action: 'x' }, 'Unknown action: x'],
    [{ action: 'step', command: 'x'.repeat(70_000) }, expect.stringContaining('64 KiB')],
  ])
    expect(await ask(frame)).toEqual({ type: 'error', message });
  expect(await ask({ action: 'step', command: 'true' })).toMatchObject({ type: 'output', step: 1 });
});

it('closes with 4004 where there is no environment, or no longer one', async () => {
  const { open, connect, request } = await lab();
  expect(await (await connect('/chaoslab/ws/env/env_9')).closed).toBe(4004);
  const { id, watch } = await open();
  const { closed, ask } = await watch();
  await ask({ action: 'reset' });
  await request('DELETE', `${V1}/env/${id}`);
  expect(await closed).toBe(4004);
});

it('drops a client that sends too much, never reads or vanishes, and no other', async () => {
  const { watch } = await (await lab()).open();
  const [loud, deaf, gone, polite] = [await watch(), await watch(), await watch(), await watch()];
  loud.send('x'.repeat(REQUEST_BYTES + 1));
  expect(await loud.closed).toBe(1009);
  gone.socket.terminate();
  deaf.socket.pause();
  // Each NUL takes six bytes in JSON.
  for (let step = 1; step <= 16; step++)
    expect(await polite.ask({ action: 'step', command: 'head -c 250000 /dev/zero' })).toMatchObject({ step });
  deaf.socket.resume();
  expect(await deaf.closed).toBe(1006);
});
