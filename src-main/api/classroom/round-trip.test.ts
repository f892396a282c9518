import * as fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { mockEndpoint, runs, says, sends } from '../../inference/testing/mock-endpoint.ts';
import { whatIfFor } from '../playing/what-if.ts';
import { bundleOf, forged, scripted, take } from '../testing/bundles.ts';
import { Client } from '../testing/client.ts';
import { Rig } from '../testing/models.ts';
import { verifyStored } from './verify.ts';

const prose = fc.oneof(
  fc.string({ unit: 'grapheme', minLength: 1 }),
  fc.constantFrom('=cmd|<script>\x1b[2J', 'a\r\nb \u2028 `c`'),
);
const line = fc.constantFrom(
  'df -h',
  'sleep 20',
  'tail -n 3 /var/log/syslog',
  '(sleep 5; echo é) &',
  "printf '\\xff\\0'",
  'sudo systemctl stop nginx',
  'sudo systemctl start postgresql',
  'incident hint',
);
const PLAN = fc.record({
  drill: fc.constantFrom('process_recovery', 'disk_space_crisis', 'generated_single_host_1'),
  seed: fc.nat(),
  mode: fc.constantFrom('practice', 'on-call', 'exam'),
  lines: fc.array(line, { maxLength: 4 }).map((lines) => ['uptime', ...lines]),
});
const WRITING = fc.record({
  postmortem: fc.record({ impact: prose, factors: prose, actions: prose }),
  annotations: fc.record({
    notes: fc.array(fc.record({ step: fc.constant(1), author: fc.string(), text: prose }), { maxLength: 2 }),
    comment: prose,
    mark: fc.option(fc.nat(100)),
  }),
});
const FORGERY = fc.record({ place: fc.nat(), points: fc.integer({ min: 1, max: 100 }) });

afterEach(() => void vi.useRealTimers());

/** Plays through the API, on timers that the test moves. */
const live = (play) => async (plan) => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const client = new Client();
  const begin = async (method, request) => {
    const { summary, sides } = await client.call(method, request);
    client.id = (sides?.[0] ?? summary).id;
  };
  const pass = async (ms) => void (await vi.advanceTimersByTimeAsync(ms));
  const type = async (...lines) => {
    for (const text of lines) {
      const before = client.events.length;
      const isDone = (event) => event.type === 'end' || event.prompt?.kind === 'line';
      await client.send(text);
      while (!client.events.slice(before).some(isDone)) await pass(1000);
    }
  };
  await play({ ...plan, client, begin, type, pass });
  await client.call('episode.leave', { id: client.id });
  vi.useRealTimers();
  return { workspace: client.workspace, id: client.id };
};

const batch =
  (agent, answers = (_lines) => []) =>
  async ({ drill, lines }) => {
    const rig = new Rig(await mockEndpoint(...answers(lines)));
    return { workspace: rig.workspace, id: (await rig.play({ agent, drill, maxSteps: 12 })).id };
  };
const model = (...last) => batch('llm', (lines) => [...lines.map((text) => runs(text)), ...last]);

const KINDS = {
  'a script': async ({ drill, seed, lines }) => {
    const { workspace } = new Client();
    return { workspace, id: await scripted(workspace, [...lines, 'tail -f /var/log/syslog'].join('\n'), seed, drill) };
  },
  'the runbook agent': batch('heuristic'),
  'a learner': batch('ppo'),
  'a team': batch('team'),
  'a model that resolves': model(runs('incident resolve')),
  'a model that forfeits': model(says('Hmm.')),
  'a model that loses its endpoint': model(sends(401, { error: { message: 'No' } })),
  'a person who resumes': live(async ({ client, begin, type, drill, seed, mode, lines }) => {
    await begin('episode.start', { drill, seed, mode });
    await type(...lines);
    await client.call('episode.leave', { id: client.id });
    await client.resume(client.id);
    await type('incident giveup');
  }),
  'an unfinished surprise': live(async ({ begin, type, seed, mode }) => {
    await begin('episode.start', { seed, mode });
    await type('uptime');
  }),
  'an attempt at an assignment': live(async ({ client, begin, type, drill, mode, lines }) => {
    const tasks = [{ drill, mode, minutes: 20, attempts: 1 }];
    const { id } = await client.call('assignments.create', { title: 'Week 1', instructions: '', tasks });
    await begin('assignments.start', { id, drill });
    await type(...lines, 'incident giveup');
  }),
  'a watched agent': live(async ({ begin, pass, drill, seed }) => {
    await begin('episode.start', { drill, seed, mode: 'practice', lineup: { solo: 'reference' } });
    await pass(600_000);
  }),
  'a person who leads a team': live(async ({ begin, type, pass, drill, seed }) => {
    const lineup = { orchestrator: 'person', netops: 'heuristic', dataops: 'heuristic' };
    await begin('episode.start', { drill, seed, mode: 'practice', lineup });
    await type('delegate dataops Check the disks');
    await pass(600_000);
    await type('incident giveup');
  }),
  'a side of a match': live(async ({ begin, pass, drill, seed, lines }) => {
    const contestants = [
      { kind: 'script', text: lines.join('\n') },
      { kind: 'lineup', lineup: { solo: 'idle' } },
    ];
    await begin('match.start', { drill, seed, contestants });
    await pass(600_000);
  }),
  'a room': live(async ({ client, begin, type, drill, seed, mode, lines }) => {
    const { gameMaster } = client.api;
    gameMaster.on('summoned', () => {});
    await begin('room.start', { drill, seed, mode });
    expect(gameMaster.send({ kind: 'stakeholder', from: 'Sales', asks: 'How long?' })).toBeNull();
    expect(gameMaster.send({ kind: 'inject', fault: gameMaster.view.injectable[0].token })).toBeNull();
    await type('incident handoff Grace', ...lines, 'incident giveup');
  }),
  'a fork that a person takes over': live(async ({ client, begin, type, drill, seed, lines }) => {
    await begin('episode.fork', { id: await scripted(client.workspace, 'ls /\nuptime', seed, drill), step: 1 });
    await type(...lines, 'incident giveup');
  }),
  'a fork that is handed to an agent': live(async ({ client, begin, type, pass, drill, seed }) => {
    await begin('episode.start', { drill, seed, mode: 'practice' });
    await type('uptime', 'incident giveup');
    await begin('episode.fork', { id: client.id, step: 1, lineup: { solo: 'heuristic' } });
    await pass(600_000);
  }),
};

describe('a bundle gives back an identical episode, which fails to verify once an output or the score is changed', () => {
  it.each(Object.keys(KINDS).map((kind, index) => [kind, index]))('%s', async (kind, seed) => {
    const property = fc.asyncProperty(PLAN, WRITING, FORGERY, async (plan, writing, { place, points }) => {
      const { workspace: from, id } = await KINDS[kind](plan);
      from.history.annotate(id, writing.annotations);
      from.history.savePostmortem(id, writing.postmortem);
      expect(whatIfFor(from, id).state).toBe(kind.includes('unfinished') ? 'unavailable' : 'computed');
      const { record, ...rest } = from.history.get(id);
      expect(record.summary.state === 'ended').toBe(!kind.includes('unfinished'));
      expect(rest.trace.calls.length > 0).toBe(kind.includes('model'));
      const bundle = bundleOf(from, [id]);
      const to = new Client().workspace;
      const imported = (file) => {
        to.history.delete([id]);
        expect(take(to, file)).toMatchObject({ added: [id], error: null });
        return JSON.stringify(to.history.get(id));
      };

      const summary = { ...record.summary, imported: true, state: record.summary.outcome ? 'ended' : 'replay-only' };
      expect(imported(bundle)).toBe(JSON.stringify({ record: { ...record, summary }, ...rest }));
      expect(verifyStored(to, id)).toMatchObject({ verification: 'genuine', reason: '' });
      expect([...to.history.progress(), ...to.history.attempts(), ...to.history.attempts(summary.player)]).toEqual([]);

      const changeOutput = ({ events }) => {
        const outputs = events.filter(({ type, text }) => type === 'output' && text !== '');
        const output = outputs[place % outputs.length];
        output.text = `${output.text.startsWith('x') ? 'y' : 'x'}${output.text.slice(1)}`;
      };
      const changeScore = ({ events }) =>
        Object.assign(events.at(-1).scorecard, { score: (summary.score + points) % 101 });
      for (const change of summary.outcome ? [changeOutput, changeScore] : [changeOutput]) {
        imported(forged(bundle, change));
        expect(verifyStored(to, id).verification, change.name).toBe('altered');
      }
    });
    await fc.assert(property, { seed, numRuns: 1, endOnFailure: true });
  });
});
