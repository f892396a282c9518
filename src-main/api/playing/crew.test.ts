import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { delegationsOf } from '#shared/delegations.ts';
import { stepsOf } from '#shared/events.ts';
import { recital } from '../../agents/agent.ts';
import { enlist } from '../testing/agents.ts';
import { Client, DRILL } from '../testing/client.ts';

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] }));
afterEach(() => void vi.useRealTimers());

const pass = (ms = 600_000) => vi.advanceTimersByTimeAsync(ms);
const direct = (client, direction) => client.call('episode.direct', { id: client.id, ...direction });
const crewOf = (client) => client.pushes.findLast((push) => push.kind === 'crew')?.crew;
const recordOf = (client) => client.call('history.get', { id: client.id });

async function seat(lineup, drill = DRILL) {
  const client = new Client();
  await client.call('settings.set', { playerName: 'Sam' });
  client.id = (await client.call('episode.start', { drill, mode: 'practice', seed: 7, lineup })).summary.id;
  return client;
}

describe('watching', () => {
  it('plays at the chosen speed, pauses, and takes single steps', async () => {
    const client = await seat({ solo: 'reference' });
    const count = () => stepsOf(client.events).length;
    await pass(2000);
    expect(count()).toBe(1);
    await direct(client, { order: 'pause' });
    await pass();
    expect([count(), vi.getTimerCount()]).toEqual([1, 0]);
    await direct(client, { order: 'step' });
    await pass();
    expect(count()).toBe(2);
    await direct(client, { order: 'play', speed: 4 });
    await pass(1000);
    expect(count()).toBe(4);
    await pass();
    expect((await recordOf(client)).summary).toMatchObject({ player: 'reference', outcome: 'solved' });
  });

  it('records who did what, exports it, and credits the person with nothing', async () => {
    const client = await seat({ solo: 'reference' });
    await pass(2000);
    await expect(client.send('whoami')).rejects.toThrow('An agent has this terminal');
    await direct(client, { order: 'take' });
    await client.send('echo mine');
    await pass();
    await direct(client, { order: 'play' });
    await pass();
    const [first, second, third] = stepsOf(client.events);
    expect(second).toMatchObject({ actor: 'Sam', reasoning: null, output: 'mine\n' });
    for (const step of [first, third])
      expect(step).toMatchObject({ actor: 'reference', reasoning: expect.any(String) });
    const { text } = await client.call('history.export', { id: client.id, format: 'md' });
    expect(text).toMatch(/\*\*reference:\*\* \w+.*\*\*Sam \(person\)\*\*/s);
    const { episodes } = await client.call('history.list', { limit: 1 });
    expect(episodes[0]).toMatchObject({ player: 'reference', helpedSteps: 1 });
    expect(text).toContain('reference, with 1 of');
    const { drills } = await client.call('drills.list', {});
    expect(drills.find(({ id }) => id === DRILL)).toMatchObject({ attempts: 0, solved: false });
  });

  it("does not let a person's line pass for an agent's", async () => {
    const client = await seat({ solo: 'reference' });
    await direct(client, { order: 'take' });
    const input = { kind: 'line', terminal: 1, text: 'ls', reasoning: '' };
    await expect(client.call('episode.input', { id: client.id, input })).rejects.toThrow('Only an agent');
  });

  it('waits for a half-typed command after the keyboard is handed back', async () => {
    const client = await seat({ solo: 'reference' });
    await direct(client, { order: 'take' });
    await client.send('echo "open');
    await direct(client, { order: 'play' });
    await pass();
    expect(stepsOf(client.events)).toEqual([]);
  });

  it('shows a slow agent thinking, and after an abort shows it the same again', async () => {
    const asked = [];
    enlist('slow', () => ({
      act: (observation, signal) => new Promise((answer) => asked.push({ observation, signal, answer })),
    }));
    const client = await seat({ solo: 'slow' });
    await pass();
    expect(crewOf(client).thinking).toBe('solo');
    await direct(client, { order: 'take' });
    expect([asked[0].signal.aborted, crewOf(client).thinking]).toEqual([true, null]);
    asked[0].answer({ command: 'echo late', reasoning: '' });
    await client.send('echo mine');
    await direct(client, { order: 'play' });
    await pass();
    expect(asked[1].observation.news).toEqual([
      ...asked[0].observation.news,
      expect.objectContaining({ actor: 'Sam', output: 'mine\n' }),
    ]);
    expect(stepsOf(client.events).map(({ command }) => command)).toEqual(['echo mine']);
  });

  it.each([
    ['an agent', { solo: 'heuristic' }],
    ['a team', { orchestrator: 'heuristic', netops: 'heuristic', dataops: 'heuristic' }],
  ])('resumes %s, paused, to the same end as if it had not been left', async (_, lineup) => {
    const whole = await seat(lineup, 'process_recovery');
    await pass();
    const left = await seat(lineup, 'process_recovery');
    await pass(6000);
    await left.api.close();
    const again = new Client(left.folder);
    const { crew, summary } = await again.resume(left.id);
    expect([crew.status, summary.steps]).toEqual(['paused', 3]);
    await direct(again, { order: 'play' });
    await pass();
    expect(stepsOf((await recordOf(again)).events)).toEqual(stepsOf(whole.events));
  });

  it('tells an agent that can recall its turns what they were, and does not ask again', async () => {
    const calls = [];
    enlist('costly', () => ({
      act: () => calls.push('act') && { command: 'true', reasoning: 'Why not' },
      recall: (_, action) => calls.push(action),
    }));
    const client = await seat({ solo: 'costly' });
    await pass(2000);
    await client.call('episode.leave', { id: client.id });
    await client.resume(client.id);
    expect(calls).toEqual(['act', { command: 'true', reasoning: 'Why not' }]);
  });

  it('stores nothing for an unknown agent, or on the live clock', async () => {
    const client = new Client();
    const start = (solo, mode) => client.call('episode.start', { drill: DRILL, mode, lineup: { solo } });
    await expect(start('hal', 'practice')).rejects.toThrow('There is no agent "hal"');
    await expect(start('idle', 'on-call')).rejects.toThrow('turn clock');
    expect((await client.call('history.list', { limit: 5 })).total).toBe(0);
  });
});

describe('a team with a person in it', () => {
  const says = (...commands) => recital(commands.map((command) => ({ command, reasoning: 'Asked to' })));

  it('logs each request with its commands and its result', async () => {
    enlist('passer', () => says('whoami', 'delegate dba Is it yours', 'delegate orchestrator dataops has looked'));
    enlist('looker', () => says('false', 'delegate netops No', 'uptime', 'uptime'));
    const client = await seat({ orchestrator: 'person', netops: 'passer', dataops: 'looker' });
    await client.send('delegate netops Check the links');
    await pass();
    await client.send('delegate dataops Look again');
    await pass(3000);
    await client.send('delegate netops Rather you');
    await direct(client, { order: 'pause' });
    await pass();
    const log = delegationsOf(client.events).map(({ from, to, request, steps, result }) => [
      `${from} > ${to}: ${request}`,
      steps.map(({ command }) => command),
      result && `${result.kind}: ${result.message}`,
    ]);
    expect(log).toEqual([
      ['orchestrator > netops: Check the links', ['whoami'], 'report: dataops has looked'],
      ['netops > dataops: Is it yours', ['false'], 'report: No'],
      ['orchestrator > dataops: Look again', ['uptime'], 'called-off: Rather you'],
      ['orchestrator > netops: Rather you', [], null],
    ]);
    const { text } = await client.call('history.export', { id: client.id, format: 'md' });
    expect(text).toMatch(/## Delegations.*Check the links.*whoami.*netops reported: dataops has looked/s);
    expect((await recordOf(client)).summary.player).toBe('Sam and team');
  });

  it("keeps the person out of the agents' terminals", async () => {
    const client = await seat({ orchestrator: 'person', netops: 'idle', dataops: 'idle' });
    const send = (input) => client.call('episode.input', { id: client.id, input });
    await expect(send({ kind: 'line', terminal: 2, text: 'ls' })).rejects.toThrow('An agent has');
    await expect(send({ kind: 'open', terminal: 4, seat: 'dataops', columns: 80, rows: 24 })).rejects.toThrow(
      'An agent has',
    );
    await expect(direct(client, { order: 'take' })).rejects.toThrow('only be taken while watching');
  });
});
