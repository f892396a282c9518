// SIGKILL at random moments. `npm run soak kills` makes it 50 of each kind.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { expect, it } from 'vitest';
import { Dice } from '#engine/world/chance.ts';
import { scripted, take } from '../api/testing/bundles.ts';
import { Client } from '../api/testing/client.ts';
import { Workspace } from '../api/workspace.ts';
import { writeBundle } from '../history/bundles/bundle.ts';
import { History } from '../history/history.ts';
import { Brownout, type Running } from './testing/brownout.ts';

const KILLS = Number(process.env.KILLS ?? 1);
const KILLS_IN_ONE_DRILL = 5;
const dice = new Dice(Number(process.env.FUZZ_SEED ?? 1), 'kills');

/** Kills it up to `withinMs` after `hasBegun`. False if it had ended by then. */
async function kill({ child, status }: Running, hasBegun: () => boolean, withinMs: number): Promise<boolean> {
  while (child.exitCode === null && !hasBegun()) await delay(1);
  await delay(dice.between(0, withinMs));
  child.kill('SIGKILL');
  expect([null, 0]).toContain(await status);
  return child.signalCode === 'SIGKILL';
}

function ask({ data }: Brownout, query: string): unknown {
  const database = new Sqlite(join(data, 'history.db'));
  try {
    return database.prepare(query).pluck().get();
  } finally {
    database.close();
  }
}

/** Checks the file, and reads every episode in it. */
function survivors(brownout: Brownout) {
  expect(ask(brownout, 'PRAGMA integrity_check')).toBe('ok');
  expect(ask(brownout, 'PRAGMA foreign_key_check')).toBeUndefined();
  const history = new History(brownout.data);
  const records = history.ids({}).map((id) => history.get(id).record);
  history.close();
  expect(records.map(({ summary }) => summary.state)).not.toContain('live');
  return records;
}

/** Says where the kills fell, to show that they did not all miss the work. */
function report(what: string, moments: string[]) {
  const counts = [...Map.groupBy(moments, String)].map(([moment, same]) => `${same.length} ${moment}`);
  if (KILLS > 1) console.log(`${moments.length} kills during ${what}: ${counts.join(', ')}`);
}

it('play loses nothing that was shown, resumes, and verifies in the end', async () => {
  const moments = [];
  while (moments.length < KILLS) {
    const brownout = new Brownout();
    let args = ['play', 'disk_space_crisis', '--seed', '1'];
    do {
      const running = brownout.start(args);
      const mark = `round${moments.length}`;
      const lines = Array.from(
        { length: 60 },
        (_, line) => `echo ${mark}:$((${line})) | tee -a notes; seq 9000 | wc -l`,
      );
      running.child.stdin.write(`${lines.join('\n')}\n`);
      const awaited = `${mark}:${dice.between(0, 10)}\n`;
      expect(await kill(running, () => running.stdout.includes(awaited), 20), running.stderr).toBe(true);
      const [{ summary, events }] = survivors(brownout);
      const logged = events.flatMap((event) => (event.type === 'output' ? event.text : [])).join('');
      const marksIn = (text: string) => text.match(/^round\d+:\d+\n/gm);
      expect(marksIn(logged)).toEqual(expect.arrayContaining(marksIn(running.stdout)));
      const last = events.findLast(({ type }) => type === 'input' || type === 'step');
      moments.push(last.type === 'input' ? 'with a step stored in part' : 'with every step stored whole');
      args = ['play', '--resume', summary.id];
    } while (moments.length < KILLS && moments.length % KILLS_IN_ONE_DRILL !== 0);
    expect((await brownout.run(args, 'incident giveup\n')).stdout).toContain('The full report');
    expect(await brownout.json(['verify', args[2]])).toMatchObject([{ verification: 'genuine' }]);
  }
  report('play', moments);
});

it('an evaluation keeps its results, and goes on to one for each seed', async () => {
  const seeds = Array.from({ length: 2 * KILLS + 2 }, (_, index) => index + 1);
  const args = [
    'eval',
    '--agent',
    'reference',
    '--drills',
    'process_recovery',
    '--seeds',
    `1-${seeds.length}`,
    '--threads',
    '1',
  ];
  const brownout = new Brownout();
  new History(brownout.data).close();
  const count = (table: string) => Number(ask(brownout, `SELECT count(*) FROM ${table}`));
  const moments = [];
  while (moments.length < KILLS) {
    const [episodes, results] = [count('episodes'), count('results')];
    const watched = new Sqlite(join(brownout.data, 'history.db'));
    const started = watched.prepare('SELECT count(*) FROM episodes').pluck();
    const isKilled = await kill(brownout.start(args), () => Number(started.get()) > episodes, 400);
    watched.close();
    if (isKilled)
      moments.push(survivors(brownout).at(-1).summary.state === 'ended' ? 'between episodes' : 'in an episode');
    expect(count('results')).toBeGreaterThanOrEqual(results);
  }
  const { results } = await brownout.json(args);
  expect(results).toMatchObject(seeds.map((seed) => ({ seed, outcome: 'solved' })));
  report('evaluation', moments);
});

it('an import is whole or absent, and can be repeated', async () => {
  const { workspace } = new Client();
  const stored = workspace.history.get(await scripted(workspace, 'uptime'));
  const ids = Array.from({ length: 6 }, () => dice.hex(16));
  const copies = ids.map((id) => ({
    ...stored,
    record: { ...stored.record, summary: { ...stored.record.summary, id } },
  }));
  const bundle = Buffer.concat([...writeBundle(copies)]);
  const brownout = new Brownout();
  writeFileSync(join(brownout.folder, 'class.brownout'), bundle);
  const moments = [];
  while (moments.length < KILLS) {
    rmSync(brownout.data, { recursive: true, force: true });
    // The first episode's lease is taken inside the import's transaction.
    const hasBegun = () => existsSync(join(brownout.data, 'writers'));
    if (!(await kill(brownout.start(['import', 'class.brownout']), hasBegun, 400))) continue;
    const { length } = survivors(brownout);
    expect([0, ids.length]).toContain(length);
    moments.push(length === 0 ? 'before the commit' : 'after it');
    const again = new Workspace(brownout.data);
    expect(take(again, bundle).added).toHaveLength(ids.length - length);
    again.close();
  }
  report('import', moments);
});

it('a migration is whole or absent, and is finished by the next start', async () => {
  const brownout = new Brownout();
  const moments = [];
  while (moments.length < KILLS) {
    rmSync(brownout.data, { recursive: true, force: true });
    if (!(await kill(brownout.start(['history']), () => existsSync(join(brownout.data, 'history.db')), 30))) continue;
    const isMigrated = ask(brownout, 'PRAGMA user_version') !== 0;
    expect(ask(brownout, 'SELECT count(*) FROM sqlite_schema') !== 0).toBe(isMigrated);
    moments.push(isMigrated ? 'after it' : 'before the commit');
    expect(survivors(brownout)).toEqual([]);
  }
  report('migration', moments);
});
