import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { History } from './history.ts';
import { endEvent, frameEvent, newEpisode, openHistory, stepEvents, temporaryFolder } from './testing/samples.ts';

describe('the log', () => {
  test('another connection reads back what was appended, without the overflow', () => {
    const folder = temporaryFolder();
    const { id, recorder } = openHistory(folder).create(newEpisode());
    const events = [frameEvent(-1000), ...stepEvents(1, 'cat x', 'é\0\ud800\n'), frameEvent(2000)];
    recorder.append([...events, { type: 'overflow', at: 2000, terminal: 1, text: 'y\n' }]);
    recorder.append([endEvent('solved', 90)]);

    const { record, setup } = openHistory(folder).get(id);
    expect(record.events).toEqual([...events, endEvent('solved', 90)]);
    expect(record.summary).toMatchObject({ state: 'ended', solved: true, score: 90, steps: 1, simulatedMs: 90_000 });
    expect(setup).toEqual(newEpisode().setup);
    expect(() => recorder.append(stepEvents(2, 'ls', ''))).toThrow('has ended');
  });

  test('a frame costs little more than what changed, also after a take-over', () => {
    const folder = temporaryFolder();
    const history = openHistory(folder);
    const { id, recorder } = history.create(newEpisode());
    recorder.append([frameEvent(0), frameEvent(1000)]);
    recorder.release();
    history.takeOver(id).recorder.append([frameEvent(2000)]);

    expect(history.get(id).record.events).toEqual([0, 1000, 2000].map(frameEvent));
    const raw = new Sqlite(join(folder, 'history.db'));
    const largest = raw.prepare('SELECT max(length(data)) FROM events WHERE position > 0').pluck().get();
    raw.close();
    expect(largest).toBeLessThan(JSON.stringify(frameEvent(0)).length / 10);
  });

  test('a batch run leaves frames out', () => {
    const history = openHistory();
    const { id, recorder } = history.create({ ...newEpisode(), keepsFrames: false });
    recorder.append([frameEvent(0), ...stepEvents(1, 'ls', '')]);
    expect(history.get(id).record.events).toEqual(stepEvents(1, 'ls', ''));
  });

  test('events cannot be changed, and a bad or missing one is reported', () => {
    const folder = temporaryFolder();
    const history = openHistory(folder);
    const { id, recorder } = history.create(newEpisode());
    recorder.append(stepEvents(1, 'ls', ''));
    const raw = new Sqlite(join(folder, 'history.db'));
    expect(() => raw.exec("UPDATE events SET data = ''")).toThrow('append-only');
    raw.exec('DELETE FROM events WHERE position = 1');
    expect(() => history.get(id)).toThrow('events are missing');
    raw.exec(`INSERT INTO events VALUES (1, 1, '{"type":"step"}')`).close();
    expect(() => history.get(id)).toThrow('event 2 cannot be read');
  });
});

describe('the lease', () => {
  test('is held for as long as its writer lives', () => {
    const folder = temporaryFolder();
    const writer = new History(folder);
    const other = openHistory(folder);
    const { id } = writer.create(newEpisode());
    expect(other.get(id).record.summary.state).toBe('live');
    expect(() => other.takeOver(id)).toThrow('being played');
    expect(() => other.delete([id])).toThrow('being played');

    writer.close();
    expect(other.get(id).record.summary.state).toBe('interrupted');
    other.takeOver(id).recorder.append(stepEvents(1, 'ls', ''));
    expect(other.get(id).record.summary).toMatchObject({ state: 'live', steps: 1 });
  });

  test('once released, no longer lets its holder write', () => {
    const { recorder } = openHistory().create(newEpisode());
    recorder.release();
    expect(() => recorder.append(stepEvents(1, 'ls', ''))).toThrow('recorded elsewhere');
  });

  test('is not given for an episode that diverged or that a script played', () => {
    const history = openHistory();
    const diverged = history.create(newEpisode());
    const scripted = history.create(newEpisode({ attended: false }));
    diverged.recorder.markDiverged(3);
    scripted.recorder.release();
    expect(history.list({ limit: 9 }).episodes.map(({ state }) => state)).toEqual(['replay-only', 'replay-only']);
    expect(() => history.takeOver(diverged.id)).toThrow('from step 3');
    expect(() => history.takeOver(scripted.id)).toThrow('A script');
  });
});

describe('lists', () => {
  test('filter, page and count, newest first', () => {
    const history = openHistory();
    const [solved, failed, open] = ['Ada', '100%', 'Grace'].map((player) => history.create(newEpisode({ player })));
    solved.recorder.append([endEvent('solved', 80)]);
    failed.recorder.append([endEvent('unsolved', 5)]);
    const ids = (filter) => history.list({ limit: 10, ...filter }).episodes.map(({ id }) => id);

    expect(ids({})).toEqual([open.id, failed.id, solved.id]);
    expect(history.list({ limit: 1, offset: 1 })).toMatchObject({ episodes: [{ id: failed.id }], total: 3 });
    expect(ids({ outcome: 'solved' })).toEqual([solved.id]);
    expect(ids({ unfinished: true })).toEqual([open.id]);
    expect(ids({ search: '%' })).toEqual([failed.id]);
    expect(ids({ search: 'UPLOADS', unfinished: false })).toEqual([failed.id, solved.id]);
    expect(ids({ search: "' OR 1=1 --" })).toEqual([]);
    expect(history.idsStartingWith(open.id.slice(0, 8))).toEqual([open.id]);
  });

  test("batch runs do not push a person's episode off a page of attended ones", () => {
    const history = openHistory();
    const { id } = history.create(newEpisode());
    for (let count = 0; count < 3; count++) history.create(newEpisode({ attended: false }));
    expect(history.list({ attended: true, limit: 2 })).toMatchObject({ episodes: [{ id }], total: 1 });
  });

  test('progress counts people only', () => {
    const history = openHistory();
    history.create(newEpisode({ attended: false })).recorder.append([endEvent('solved', 100)]);
    history.create(newEpisode()).recorder.append([endEvent('mitigated', 40)]);
    history.create(newEpisode());
    expect(history.progress().get('full_disk')).toEqual({ attempts: 2, bestScore: 40, solved: false });
  });

  test('nothing tells which drill a surprise is until it ends', () => {
    const history = openHistory();
    const { id, recorder } = history.create(newEpisode({ surprise: true }));
    expect(JSON.stringify([history.get(id).record, history.list({ limit: 1 })])).not.toMatch(/full_disk|Uploads/);
    expect(history.list({ limit: 1, search: 'disk' }).total).toBe(0);
    expect(history.progress().size).toBe(0);

    recorder.append([endEvent('solved', 80)]);
    expect(history.get(id).record).toMatchObject({
      summary: { drill: 'full_disk' },
      briefing: { title: 'Uploads are failing' },
    });
  });
});

test('a deleted episode takes its log and postmortem with it', () => {
  const history = openHistory();
  const { id, recorder } = history.create(newEpisode());
  const postmortem = { impact: 'a', factors: 'b', actions: 'c' };
  recorder.append([endEvent('solved', 80)]);
  history.savePostmortem(id, postmortem);
  expect(history.get(id).record.postmortem).toEqual(postmortem);

  history.delete([id, 'already-gone']);
  expect(() => history.get(id)).toThrow('no episode');
  const sameRow = history.create(newEpisode());
  expect(history.get(sameRow.id).record).toMatchObject({ events: [], postmortem: null });
});
