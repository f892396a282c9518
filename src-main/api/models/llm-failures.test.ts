import { describe, expect, it, vi } from 'vitest';
import {
  callDeltas,
  chunk,
  LOADING,
  mockEndpoint,
  replies,
  runs,
  says,
  sendEvents,
  sends,
  streams,
} from '../../inference/testing/mock-endpoint.ts';
import { Rig } from '../testing/models.ts';

const LOOK = runs('hostname');
const RESOLVE = runs('incident resolve');
const PARTIAL = chunk(callDeltas('{"command": "reboot"}')[0]);

const commandsOf = ({ steps }) => steps.map(({ command }) => command);

describe('an endpoint that fails', () => {
  const PASSING = [
    ['a rate limit', sends(429, { error: { code: 'rate_limit_exceeded', message: 'Slow' } }), 'rate-limit', 'Slow'],
    ['a stream that ends early', streams(PARTIAL), 'cut', 'broke off'],
    ['a dropped socket', (response) => sendEvents(response, [PARTIAL], () => response.destroy()), 'cut', 'broke off'],
    ['an error in a stream', streams(PARTIAL, { error: { message: 'GPU lost' } }), 'server-error', 'GPU lost'],
    ['an error page', sends(502, '<html><title>Bad Gateway</title></html>'), 'busy', 'a web page: Bad Gateway'],
    ['a page with status 200', sends(200, '<html><h1>Sign in</h1></html>'), 'bad-reply', 'Sign in'],
    ['empty choices', streams({ choices: [] }), 'bad-reply', 'no choices'],
    ['empty choices with no stream', sends(200, { choices: [] }), 'bad-reply', 'no choices'],
  ];
  const LASTING = [
    ['no quota', sends(429, { error: { type: 'insufficient_quota', message: 'Pay' } }), 'quota', 'no quota'],
    ['no credit', sends(402, { error: 'Credits are used up' }), 'quota', 'Credits are used up'],
    ['a wrong key', sends(401, { error: { message: 'Invalid API Key' } }), 'key', 'HTTP 401'],
  ];

  it('is said to lack HTTPS, in plain words', async () => {
    const { address } = await mockEndpoint(LOOK);
    const { outcome, scorecard } = await new Rig({ address: address.replace('http:', 'https:') }).play();
    expect([outcome, scorecard.verdict]).toEqual([
      'unscored',
      expect.stringContaining('not speak HTTPS, so try http://'),
    ]);
  });

  it.each(PASSING)('recovers from %s', async (_, failure, kind) => {
    const episode = await new Rig(await mockEndpoint(failure, LOOK, RESOLVE)).play();
    expect([episode.outcome, commandsOf(episode)]).toEqual(['unsolved', ['hostname', 'incident resolve']]);
    expect(episode.trace.calls[0].retries).toMatchObject([{ kind, waitedMs: 1000 }]);
  });

  it.each([...PASSING, ...LASTING])('is unscored after %s for good', async (name, failure, kind, cause) => {
    const episode = await new Rig(await mockEndpoint(LOOK, failure)).play();
    expect(episode).toMatchObject({ outcome: 'unscored', score: null, steps: [{ command: 'hostname' }] });
    expect(episode.scorecard.verdict).toContain(cause);
    const { step, error, retries } = episode.trace.calls[1];
    expect([step, error.kind, retries.length === 0]).toEqual([2, kind, LASTING.some(([each]) => each === name)]);
  });

  it('outlasts a minute of 503, and tells of each wait', async () => {
    const rig = new Rig(await mockEndpoint((...all) => (rig.clock.elapsed <= 60_000 ? LOADING : RESOLVE)(...all)));
    expect((await rig.play()).outcome).toBe('unsolved');
    const waits = rig.activity.flatMap(({ progress }) => (progress.kind === 'waiting' ? progress : []));
    expect(waits.map(({ ms }) => ms / 1000)).toEqual([1, 2, 4, 8, 15, 15, 15, 15]);
    expect(waits[0].reason).toContain('Loading model');
  });

  it('is unscored when the connection is refused', async () => {
    const mock = await mockEndpoint(LOOK);
    await mock.close();
    const { outcome, scorecard } = await new Rig(mock).play();
    expect([outcome, scorecard.verdict]).toEqual(['unscored', expect.stringContaining('ECONNREFUSED')]);
  });

  it('recovers from one hang, and is unscored if they go on', async () => {
    const hang = () => rig.clock.ringAlarms();
    const rig = new Rig(await mockEndpoint(hang, LOOK, hang));
    const episode = await rig.play();
    expect([episode.outcome, commandsOf(episode)]).toEqual(['unscored', ['hostname']]);
    expect(episode.scorecard.verdict).toContain('nothing for 240 s');
  });

  it('turns to a fallback that is set, with its own key, and the trace says so', async () => {
    const [main, spare] = [await mockEndpoint(LOOK, sends(402, {})), await mockEndpoint(LOOK, RESOLVE)];
    const fallback = { FALLBACK_BASE_URL: spare.address, FALLBACK_MODEL: 'spare', FALLBACK_API_KEY: 'spare-key' };
    const { trace } = await new Rig(main, { HF_TOKEN: 'main-key', ...fallback }).play();
    expect(trace.calls).toMatchObject([
      { fallback: false, model: 'usual', endpoint: main.address },
      { fallback: true, model: 'spare', endpoint: spare.address, retries: [{ kind: 'quota', endpoint: main.address }] },
      { fallback: true, retries: [] },
    ]);
    expect([main, spare].map(({ requests }) => requests[1].headers.authorization)).toEqual([
      'Bearer main-key',
      'Bearer spare-key',
    ]);
  });

  it('estimates usage that is missing', async () => {
    const answer = streams(chunk({ content: '```\nincident resolve\n```' }, 'stop'));
    const { tokens } = await new Rig(await mockEndpoint(answer)).play();
    expect(tokens).toMatchObject({ completionTokens: 6, estimated: true });
  });

  it.each([
    ['names its window', { type: 'exceed_context_size_error', message: 'Too long', n_ctx: 4096 }],
    ['does not', { code: 'context_length_exceeded', message: 'Too long' }],
  ])('forgets old turns after an overflow that %s', async (_, error) => {
    let turn = 0;
    const mock = await mockEndpoint((response, request) => {
      const fits = JSON.stringify(request.body.messages).length < 10_000;
      (fits ? runs(`seq ${++turn} 3000`) : sends(400, { error }))(response, request);
    });
    const { scorecard, trace } = await new Rig(mock).play({ maxSteps: 20 });
    expect(scorecard.endReason).toBe('step-limit');
    expect(trace.calls.filter((call) => call.error).length).toBeLessThan(5);
    const { messages } = mock.requests.at(-1).body;
    expect(messages[1].content).toMatch(/^== .*left out to save room.*\$ seq 1 3000/s);
    expect(messages.at(-1).content).toMatch(/^19\n.*left out.*3000\n\[exit status 0]/s);
  });

  it('is unscored if not even the smallest prompt fits', async () => {
    const error = { type: 'exceed_context_size_error', message: 'Too long', n_ctx: 256 };
    const { outcome, scorecard } = await new Rig(await mockEndpoint(sends(400, { error }))).play();
    expect([outcome, scorecard.verdict]).toEqual(['unscored', expect.stringContaining('context window')]);
  });

  it('runs nothing that it cannot trace', async () => {
    const rig = new Rig(await mockEndpoint(LOOK));
    vi.spyOn(rig.workspace.history.traces, 'add').mockImplementation(() => {
      throw new Error('The disk is full.');
    });
    const episode = await rig.play();
    expect(episode).toMatchObject({ outcome: 'unscored', steps: [] });
    expect(episode.scorecard.verdict).toContain('The disk is full.');
  });
});

describe('a model that fails', () => {
  const MALFORMED = [
    ['broken arguments', replies(callDeltas('{"command": "ls')), 'not a JSON object', 'run({"command": "ls)'],
    ['an unknown tool', replies(callDeltas('{}', 0, 'bash')), 'no tool "bash"', 'bash({})'],
    ['reasoning alone', replies([{ reasoning: '```\nreboot\n```' }]), 'no answer', 'reboot'],
    ['endless reasoning', replies([{ content: '<think>Well' }], 'length'), 'token limit', 'Well'],
    ['prose', says('\x1b]0;title\x07I would \x1b[31mrestart it.'), 'no command', '"I would restart it."'],
    ['escapes in a command', runs('echo \x1b[2J'), 'control characters', 'echo'],
    ['nothing', says(), 'is empty', '(nothing)'],
  ];

  it.each(MALFORMED)('is told of %s, and may go on', async (_, bad, problem) => {
    const mock = await mockEndpoint(bad, LOOK, RESOLVE);
    const episode = await new Rig(mock).play();
    expect(commandsOf(episode)).toEqual(['hostname', 'incident resolve']);
    expect(episode.trace.calls.map(({ step }) => step)).toEqual([1, 1, 2]);
    expect(mock.requests[1].body.messages.at(-1).content).toContain(problem);
    expect(mock.requests[2].body.messages.map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'tool']);
  });

  it.each(MALFORMED)('is scored after %s for good', async (_, bad, problem, preview) => {
    const { outcome, score, steps, scorecard, trace } = await new Rig(await mockEndpoint(LOOK, bad)).play();
    expect([outcome, typeof score, steps.length, trace.calls.length]).toEqual(['unsolved', 'number', 1, 5]);
    expect(scorecard.verdict).toContain(problem);
    expect(scorecard.verdict).toContain(preview);
  });

  it('has the first of several calls run, and is told so', async () => {
    const mock = await mockEndpoint(runs('hostname', 'sudo reboot'), RESOLVE);
    const episode = await new Rig(mock).play();
    expect(commandsOf(episode)).toEqual(['hostname', 'incident resolve']);
    expect(episode.trace.calls[0].reply.toolCalls).toHaveLength(2);
    expect(mock.requests[1].body.messages.at(-1).content).toContain('Only the first');
  });

  it('is scored when its budget is spent', async () => {
    const { outcome, steps, scorecard } = await new Rig(await mockEndpoint(LOOK), {
      INFERENCE_TOKEN_BUDGET: '300',
    }).play();
    expect([outcome, steps.length, scorecard.verdict]).toEqual(['unsolved', 3, expect.stringContaining('300 tokens')]);
  });
});
