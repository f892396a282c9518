import { gunzipSync, gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { BUNDLE_BYTES } from '#shared/limits.ts';
import { endEvent, newEpisode, stepEvents } from '../history/testing/samples.ts';
import { mockEndpoint, runs, says, sends } from '../inference/testing/mock-endpoint.ts';
import { bundleOf, forged, scripted, take } from './testing/bundles.ts';
import { Client } from './testing/client.ts';
import { Rig } from './testing/models.ts';
import { verifyStored } from './verify.ts';

const NOTE = { step: 1, author: 'Grace', text: '=cmd|<script>\x1b[2J' };
const POSTMORTEM = { impact: 'Slow \u2028 \ud83d\udd25', factors: 'a\r\nb', actions: '' };

/** An imported episode is the same in all but its being imported, and it simulates the same. */
function expectRoundTrip(from, id) {
  const to = new Client().workspace;
  expect(take(to, bundleOf(from, [id]))).toMatchObject({ added: [id], error: null });
  const { record, ...rest } = from.history.get(id);
  const state = record.summary.state === 'ended' ? 'ended' : 'replay-only';
  const summary = { ...record.summary, imported: true, state };
  expect(JSON.stringify(to.history.get(id))).toBe(JSON.stringify({ record: { ...record, summary }, ...rest }));
  expect(verifyStored(to, id)).toMatchObject({ verification: 'genuine', reason: '' });
  expect([...to.history.progress(), ...to.history.attempts(), ...to.history.attempts(summary.player)]).toEqual([]);
}

describe('a bundle gives back', () => {
  it('generated scripts, with what people wrote about them', async () => {
    const { workspace } = new Client();
    const line = fc.constantFrom(
      'df -h',
      'sleep 70',
      'tail -f /var/log/syslog',
      '(sleep 5; echo é) &',
      "printf '\\xff\\0'",
      'sudo systemctl stop nginx',
      'incident hint',
      'incident giveup',
      'exit',
    );
    const text = fc.string({ unit: 'grapheme' });
    await fc.assert(
      fc.asyncProperty(fc.array(line, { maxLength: 6 }), fc.nat(), text, async (lines, seed, comment) => {
        const id = await scripted(workspace, lines.join('\n'), seed);
        workspace.history.annotate(id, { notes: [NOTE], comment, mark: 70 });
        workspace.history.savePostmortem(id, POSTMORTEM);
        expectRoundTrip(workspace, id);
      }),
      { seed: 7, numRuns: 5 },
    );
  });

  it.each([
    ['heuristic', 'process_recovery'],
    ['random', 'generated_single_host_2'],
    ['team', 'process_recovery'],
  ])('a batch run of %s on %s', async (agent, drill) => {
    const rig = new Rig(await mockEndpoint());
    expectRoundTrip(rig.workspace, (await rig.play({ agent, drill, maxSteps: 12 })).id);
  });

  it.each([
    ['resolves', [runs('ps aux'), runs('incident resolve')], 'resolved', 'unsolved'],
    ['forfeits', [runs('ps aux'), ...Array(9).fill(says('Hmm.'))], 'agent-error', 'unsolved'],
    ['loses its endpoint', [runs('ps aux'), sends(401, { error: { message: 'No' } })], 'agent-error', 'unscored'],
  ])('a model that %s, with its trace', async (_, replies, endReason, outcome) => {
    const rig = new Rig(await mockEndpoint(...replies));
    const { id, scorecard, trace } = await rig.play();
    expect([scorecard.endReason, scorecard.outcome, trace.calls.length > 1]).toEqual([endReason, outcome, true]);
    expectRoundTrip(rig.workspace, id);
  });

  it('a fork in which a person takes over from a script', async () => {
    const client = new Client();
    const id = await scripted(client.workspace, 'ls /\nuptime');
    client.id = (await client.call('episode.fork', { id, step: 1 })).summary.id;
    await client.run('incident giveup');
    expectRoundTrip(client.workspace, client.id);
  });

  it.each(['practice', 'on-call'] as const)(
    'a person in %s mode, unfinished and then resumed to the end',
    async (mode) => {
      const client = new Client();
      await client.start(mode);
      await client.run('df -h');
      await client.call('episode.input', { id: client.id, input: { kind: 'wait', ms: 9000 } });
      await client.call('episode.leave', { id: client.id });
      expectRoundTrip(client.workspace, client.id);
      await client.resume(client.id);
      await client.run('incident giveup');
      expectRoundTrip(client.workspace, client.id);
    },
  );
});

describe('importing again', () => {
  function trainee() {
    const { workspace } = new Client();
    const { id, recorder } = workspace.history.create(newEpisode());
    recorder.append(stepEvents(1, 'df', 'full\n'));
    const saved = (day: number) => bundleOf(workspace, [id], `2027-01-0${day}T00:00:00.000Z`);
    return { history: workspace.history, workspace, id, recorder, saved, instructor: new Client().workspace };
  }

  it('adds nothing, takes a later bundle in any order, and keeps the notes', () => {
    const { history, id, recorder, saved, instructor } = trainee();
    history.savePostmortem(id, { ...POSTMORTEM, impact: 'draft' });
    const early = saved(1);
    take(instructor, early);
    expect(take(instructor, early)).toMatchObject({ added: [], updated: [], known: [id] });
    const annotations = { notes: [NOTE], comment: 'Look first.', mark: 40 };
    instructor.history.annotate(id, annotations);
    recorder.append([endEvent('solved', 88)]);
    history.savePostmortem(id, POSTMORTEM);
    history.annotate(id, { notes: [], comment: '', mark: 100 });
    expect(take(instructor, saved(2))).toMatchObject({ updated: [id], marked: [] });
    expect(take(instructor, early).known).toEqual([id]);
    expect(instructor.history.get(id).record).toMatchObject({
      summary: { score: 88 },
      postmortem: POSTMORTEM,
      annotations,
    });
    expect(instructor.history.list({ limit: 9 }).total).toBe(1);
  });

  it("brings the instructor's notes back to an episode that stays the trainee's own", () => {
    const { history, workspace, id, saved, instructor } = trainee();
    take(instructor, saved(1));
    const annotations = { notes: [NOTE], comment: 'Look first.', mark: 40 };
    instructor.history.annotate(id, annotations);
    expect(take(workspace, bundleOf(instructor, [id]))).toMatchObject({ updated: [id], marked: [id] });
    expect(history.get(id).record).toMatchObject({ summary: { imported: false }, annotations });
  });

  it('refuses another log under a known id, with the rest of its bundle', () => {
    const { history, workspace, id, saved, instructor } = trainee();
    take(
      instructor,
      forged(saved(1), ({ events }) =>
        Object.assign(
          events.find(({ text }) => text),
          { text: 'other' },
        ),
      ),
    );
    const other = history.create(newEpisode()).id;
    expect(take(instructor, bundleOf(workspace, [other, id])).error).toMatch(`episode ${id} differs`);
    expect(instructor.history.list({ limit: 9 }).total).toBe(1);
  });

  const bomb = () => Buffer.concat(Array(BUNDLE_BYTES / 2 ** 20 + 1).fill(gzipSync(Buffer.alloc(2 ** 20))));
  const unpacked = (bundle: Buffer) => gunzipSync(bundle).toString();
  it.each([
    ['empty', () => Buffer.alloc(0)],
    ['not a Brownout bundle', () => Buffer.from('PK')],
    ['not a Brownout bundle', () => gzipSync('{}\n')],
    ['truncated', (bundle) => bundle.subarray(0, -30)],
    ['truncated', (bundle) => gzipSync(unpacked(bundle).replace(/.*\n$/, ''))],
    ['damaged or was altered', (bundle) => bundle.with(-6, bundle.at(-6) ^ 1)],
    ['checksum does not match', (bundle) => gzipSync(unpacked(bundle).replace('Ada', 'Bob'))],
    ['larger than the limit of 200 MiB', bomb],
    ['newer Brownout', (bundle) => forged(bundle, (_, header) => header.version++)],
    ['id: expected 16', (bundle) => forged(bundle, (episode) => Object.assign(episode, { id: '../x' }))],
    ['after its end', (bundle) => forged(bundle, ({ events }) => events.unshift(endEvent('solved', 1)))],
    ['calls to models', (bundle) => forged(bundle, ({ trace }) => trace.calls.push({}))],
  ])('refuses what is %s, and changes nothing', (cause, spoil) => {
    const { saved, instructor } = trainee();
    expect(take(instructor, Buffer.from(spoil(saved(1)))).error).toContain(cause);
    expect(instructor.history.list({ limit: 1 }).total).toBe(0);
  });
});
