import { describe, expect, it, vi } from 'vitest';
import { type Answer, runs, says, sends } from '../../inference/testing/mock-endpoint.ts';
import { lab, START_DB, V1 } from '../testing/chaoslab.ts';

const TEXT = expect.any(String);
const REFUSES = sends(401, { error: { message: 'Bad key' } });
const SCENARIO = { scenario: 'process_recovery', seed: 1, commands_a: [], commands_b: [] };

/** An endpoint that never answers, and tells when it was asked and when it was hung up on. */
function stalling() {
  const [asked, dropped] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const answer: Answer = (response) => {
    response.on('close', dropped.resolve);
    asked.resolve();
  };
  return { answer, asked: asked.promise, dropped: dropped.promise };
}

/** From the message that opens a run to the one that ends it. */
async function runOn({ next }) {
  const messages = [await next()];
  do messages.push(await next());
  while (!['system', 'error'].includes(messages.at(-1).type));
  return messages;
}

describe('an agent run', () => {
  it.each(['ppo', 'qlearning', 'heuristic'])('streams the steps of %s', async (model_name) => {
    const { watch, startAgent, state } = await (await lab()).open();
    const socket = await watch();
    const started = await startAgent({ agent_type: 'rl', ...(model_name !== 'ppo' && { model_name }) });
    expect(started.body).toEqual({ status: 'started', agent_type: 'rl', model_name });
    const messages = await runOn(socket);
    const { command_history, task_score } = await state();
    expect(task_score).toBe(1);
    expect(messages).toMatchObject([
      { type: 'system', text: TEXT },
      ...command_history.flatMap((command) => [
        { type: 'input', text: command },
        { type: 'output', command, model_name },
      ]),
      { type: 'system', text: TEXT },
    ]);
    expect((await startAgent({ agent_type: 'rl' })).status).toBe(400);
  });

  it('says so when the heuristic stands in, and gives each run an agent of its own', async () => {
    const { open } = await lab();
    const histories = await Promise.all(
      ['reference', 'llm'].map(async (model_name) => {
        const { watch, startAgent, state } = await open();
        const socket = await watch();
        expect((await startAgent({ agent_type: 'rl', model_name })).body.model_name).toBe('heuristic');
        expect((await runOn(socket))[0].text).toContain(`no usable model '${model_name}'`);
        return (await state()).command_history;
      }),
    );
    expect(histories[0]).toEqual(histories[1]);
  });

  it('lets a language model go on from where the client left off', async () => {
    const { open, useModel, workspace } = await lab();
    const { id, play, watch, startAgent } = await open();
    const mock = await useModel(runs('cat /tmp/note'), runs(START_DB));
    await play('echo left here > /tmp/note', 'true');
    const socket = await watch();
    await startAgent({ agent_type: 'llm' });
    const outputs = (await runOn(socket)).filter(({ type }) => type === 'output');
    expect(outputs).toMatchObject([
      { output: 'left here\n', step: 3 },
      { done: true, score: 1 },
    ]);
    expect(outputs[0]).not.toHaveProperty('model_name');
    expect(JSON.stringify(mock.requests[0].body)).toContain('echo left here');
    const steps = workspace.history.get(id).record.events.filter(({ type }) => type === 'step');
    expect(steps.map(({ actor }) => actor)).toEqual(['chaoslab client', 'chaoslab client', 'llm', 'llm']);
  });

  it('reports a missing or failing endpoint, and leaves the environment to the client', async () => {
    const { open, useModel } = await lab();
    const { watch, startAgent, step } = await open();
    const socket = await watch();
    expect(await startAgent({ agent_type: 'llm' })).toMatchObject({ status: 503, body: { detail: TEXT } });
    expect(await socket.next()).toEqual({ type: 'error', message: expect.stringContaining('No LLM endpoint') });
    await useModel(REFUSES);
    await startAgent({ agent_type: 'llm' });
    expect((await runOn(socket)).at(-1)).toEqual({
      type: 'error',
      message: expect.stringContaining('endpoint failed'),
    });
    expect((await step(START_DB)).info.task_score).toBe(1);
  });

  it('has the terminal to itself, until a reset stops it', async () => {
    const { open, useModel } = await lab();
    const { watch, startAgent, step } = await open();
    const { answer, asked, dropped } = stalling();
    await useModel(answer);
    await startAgent({ agent_type: 'llm' });
    await asked;
    expect(await step('ls')).toEqual({ detail: expect.stringContaining('An agent is playing') });
    expect((await startAgent({ agent_type: 'rl' })).status).toBe(400);
    const { ask, next } = await watch();
    expect([(await ask({ action: 'reset' })).type, (await next()).type]).toEqual(['system', 'reset']);
    await dropped;
    expect((await step('ls')).info.step).toBe(1);
  });
});

describe('the arena', () => {
  it('plays two scripts, each up to its end', async () => {
    const { post, get } = await lab();
    const match = { ...SCENARIO, commands_a: ['false'], commands_b: [START_DB, 'ls'] };
    expect((await post(`${V1}/arena/run`, match)).body).toEqual({
      scenario: 'process_recovery',
      winner: 'Agent B',
      results: {
        'Agent A': {
          final_score: 0,
          steps_used: 1,
          completed: false,
          history: [{ command: 'false', score: 0, exit_code: 1 }],
        },
        'Agent B': {
          final_score: 1,
          steps_used: 1,
          completed: true,
          history: [{ command: START_DB, score: 1, exit_code: 0 }],
        },
      },
    });
    expect((await get(`${V1}/env`)).body.count).toBe(0);
    expect((await post(`${V1}/arena/run`, { ...match, scenario: 'none' })).status).toBe(400);
    expect((await post(`${V1}/arena/run`, { ...match, label_a: 'tie' })).status).toBe(422);
  });

  it('keeps equal labels apart, and does not call a time-out completed', async () => {
    const match = { ...SCENARIO, commands_a: Array(60).fill('true'), label_a: 'X', label_b: 'X' };
    expect((await (await lab()).post(`${V1}/arena/run`, match)).body).toMatchObject({
      winner: 'tie',
      results: { 'X (A)': { steps_used: 50, completed: false }, 'X (B)': { steps_used: 0 } },
    });
  });

  it('seats models, and the quicker of two that solve it wins', async () => {
    const { winner, results } = (
      await (await lab()).post(`${V1}/arena/run`, { ...SCENARIO, type_a: 'rl', type_b: 'rl' })
    ).body;
    const [a, b] = [results['Agent A'], results['Agent B']];
    expect([a.history[0].model, b.history[0].model, a.completed, b.completed]).toEqual([
      'ppo',
      'heuristic',
      true,
      true,
    ]);
    expect(winner).toBe(['Agent A', 'tie', 'Agent B'][Math.sign(a.steps_used - b.steps_used) + 1]);
  });

  it('adds a row for an agent that fails', async () => {
    const { post, useModel } = await lab();
    const historyOf = async () =>
      (await post(`${V1}/arena/run`, { ...SCENARIO, type_a: 'llm' })).body.results['Agent A'].history;
    const failed = (why: string) => ({ command: expect.stringContaining(why), score: 0, exit_code: 1 });
    expect(await historyOf()).toEqual([failed('No LLM endpoint')]);
    await useModel(runs('true'), REFUSES);
    expect(await historyOf()).toEqual([{ command: 'true', score: 0, exit_code: 0 }, failed('endpoint failed')]);
  });
});

describe('chat', () => {
  it('answers from what the client has seen, and runs nothing', async () => {
    const { open, post, useModel } = await lab();
    const { id, step, state } = await open();
    const ask = () => post(`${V1}/chat/${id}`, { query: 'What now?' });
    expect(await ask()).toMatchObject({ status: 503, body: { detail: TEXT } });
    const advice = 'Look at the units.\n```sh\nsystemctl --failed\n```';
    const mock = await useModel(says(advice), says('Think.'), REFUSES);
    await step('expr 6000 + 789');
    expect((await ask()).body).toEqual({
      response: advice,
      suggested_command: 'systemctl --failed',
      reasoning: 'LLM Assistant',
    });
    const sent = JSON.stringify(mock.requests[0].body);
    expect(sent).toMatch(/6789.*What now/);
    expect(sent).not.toMatch(/process.recovery|service_down/i);
    expect((await ask()).body.suggested_command).toBeNull();
    expect(await ask()).toMatchObject({ status: 500, body: { detail: TEXT } });
    expect((await state()).episode_step).toBe(1);
  });
});

it.each(['arena', 'chat'])('hangs up on the model when the client of the %s vanishes', async (route) => {
  const { url, open, post, useModel } = await lab({ capacity: 1 });
  const { answer, asked, dropped } = stalling();
  await useModel(answer);
  const path = route === 'chat' ? `chat/${(await open()).id}` : 'arena/run';
  const leaving = new AbortController();
  const body = JSON.stringify({ ...SCENARIO, type_a: 'llm', query: 'Why?' });
  const reply = fetch(`${url}${V1}/${path}`, { method: 'POST', body, signal: leaving.signal });
  await asked;
  leaving.abort();
  await expect(reply).rejects.toThrow('aborted');
  await dropped;
  if (route === 'arena')
    await vi.waitFor(async () => expect((await post(`${V1}/env/reset`, SCENARIO)).status).toBe(200), 10_000);
});
