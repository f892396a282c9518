import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { stepsOf } from '#shared/events.ts';
import { COMMAND_LINE_BYTES, STEP_OUTPUT_BYTES } from '#shared/limits.ts';
import { start } from './testing/drills.ts';

const DRILL = 'process_recovery';
const line = (text: string, terminal = 1) => ({ kind: 'line', terminal, text }) as const;
const INTERRUPT = { kind: 'signal', terminal: 1, signal: 'INT' } as const;

function work(episode, slices = Number.POSITIVE_INFINITY) {
  for (let left = slices; left > 0 && episode.activity.kind === 'working'; left--) episode.advance();
}

describe('the clock', () => {
  it('charges a command a few seconds and its own duration, and thinking nothing', () => {
    const { run, episode } = start(DRILL);
    expect(run('true').at).toBe(4000);
    expect(run('sleep 90').at).toBe(98_000);
    expect(episode.activity).toEqual({ kind: 'idle' });
  });

  it('on call, moves only with the waits that are fed in', () => {
    const { episode, log } = start(DRILL, { mode: 'on-call', attended: true });
    episode.feed(line('sleep 3'));
    work(episode);
    expect(episode.activity).toEqual({ kind: 'following' });
    episode.feed({ kind: 'wait', ms: 3000 });
    work(episode);
    expect(stepsOf(log())).toMatchObject([{ command: 'sleep 3', startedAt: 0, at: 3000 }]);
  });

  it('ends an episode at its limits, and says which', () => {
    const slow = start(DRILL);
    while (!slow.episode.scorecard) slow.run('sleep 1500');
    expect(slow.episode.scorecard.endReason).toBe('time-limit');
    const busy = start(DRILL);
    while (!busy.episode.scorecard) busy.episode.runLine(':');
    expect(busy.episode.scorecard.endReason).toBe('step-limit');
    expect(busy.episode.scorecard.reviews).toHaveLength(busy.episode.briefing.maxSteps);
  });
});

describe('bad input', () => {
  it.each([
    'while true; do :; done',
    'yes',
    ':(){ :|:& };:',
    'tail -f /var/log/app.log',
    'cat',
    'while true; do sleep 1; done',
    'echo {1..999999999}',
  ])('for an agent, %s ends and the episode goes on', (command) => {
    const { run } = start(DRILL);
    expect(run(command).output.length).toBeLessThan(STEP_OUTPUT_BYTES + 200);
    expect(run('echo still here').output).toContain('still here\n');
  });

  it.each(['while true; do :; done', 'yes', 'tail -f /var/log/app.log', 'sleep 9999', 'cat'])(
    'a person can interrupt %s',
    (command) => {
      const { episode, log } = start(DRILL, { attended: true });
      episode.feed(line(command));
      work(episode, 5);
      episode.feed(INTERRUPT);
      work(episode);
      expect(stepsOf(log())).toMatchObject([{ command, status: 130 }]);
    },
  );

  it('marks where long output is cut', () => {
    expect(start(DRILL).run('seq 100000').output).toMatch(/\[output cut: a step keeps its first 256 KiB\]\n$/);
  });

  it('refuses a line that is too long, and records nothing of it', () => {
    const { episode, log } = start(DRILL);
    const before = log().length;
    expect(() => episode.feed(line('é'.repeat(COMMAND_LINE_BYTES / 2 + 1)))).toThrow('at most 64 KiB');
    expect(log()).toHaveLength(before);
  });
});

describe('a run', () => {
  const commands = [
    'ps aux | wc -l',
    'tail -f /var/log/app.log',
    'yes | head -n 90000',
    'sudo systemctl restart postgres',
    'sleep 7 &',
    'echo $RANDOM é',
    'curl -s localhost/health',
    'while :; do date; sleep 1; done',
    'if true; then',
    'fi',
    'exit',
  ];
  const input = fc.oneof(
    {
      weight: 4,
      arbitrary: fc
        .tuple(fc.constantFrom(...commands), fc.constantFrom(1, 2))
        .map(([text, terminal]) => line(text, terminal)),
    },
    fc.constant(INTERRUPT),
    fc.integer({ min: 1, max: 9000 }).map((ms) => ({ kind: 'wait', ms }) as const),
  );

  it('is the same when its inputs are fed again at the same slices', async () => {
    const property = fc.property(fc.array(fc.tuple(input, fc.nat(6)), { minLength: 4, maxLength: 14 }), (inputs) => {
      const first = start(DRILL, { attended: true });
      first.episode.feed({ kind: 'open', terminal: 2, columns: 80, rows: 24 });
      for (const [each, slices] of inputs) {
        if (each.kind !== 'line' || first.episode.prompt(each.terminal).kind !== 'closed') first.episode.feed(each);
        work(first.episode, slices);
      }
      const second = start(DRILL, { attended: true });
      for (const event of [...first.log().filter(({ type }) => type === 'input'), { slice: first.episode.slices }]) {
        while (second.episode.slices < event.slice) second.episode.advance();
        if (event.input) second.episode.feed(event.input);
      }
      expect(second.log()).toEqual(first.log());
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  it('differs between seeds in more than its times', () => {
    const seen = (seed) =>
      start('cascading_db_failure', { seed }).run('ls -s /var/log/nginx/error.log; journalctl -u postgres -o cat')
        .output;
    expect(seen(7)).not.toEqual(seen(8));
  });

  it('has later traffic that an extra curl does not change', () => {
    const traffic = (command) => {
      const { run, log } = start(DRILL);
      run(command, 'sleep 60');
      return log().flatMap((event) =>
        event.type === 'frame' && event.at > 0 && event.at < 60_000 ? event.frame.traffic : [],
      );
    };
    expect(traffic('curl -s localhost/api/products')).toEqual(traffic('true'));
  });
});
