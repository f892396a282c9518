import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { BUNDLE_BYTES } from '#shared/limits.ts';
import { endEvent, newEpisode, stepEvents } from '../../history/testing/samples.ts';
import { bundleOf, forged, take } from '../testing/bundles.ts';
import { Client } from '../testing/client.ts';

const NOTE = { step: 1, author: 'Grace', text: '=cmd|<script>\x1b[2J' };
const POSTMORTEM = { impact: 'Slow \u2028 \ud83d\udd25', factors: 'a\r\nb', actions: '' };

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

  it('forgets what verifying found once the log has grown', () => {
    const { id, recorder, saved, instructor } = trainee();
    const { classwork } = instructor.history;
    take(instructor, saved(1));
    classwork.saveFinding(id, null, { verification: 'unchecked', step: null, reason: 'Its fleet is missing.' });
    recorder.append([endEvent('solved', 88)]);
    take(instructor, saved(2));
    expect(classwork.handedIn()).toMatchObject([{ summary: { verification: null }, finding: '' }]);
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
