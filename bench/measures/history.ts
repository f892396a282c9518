import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { startRecording } from '../../src-main/api/playing/recording.ts';
import { Workspace } from '../../src-main/api/workspace.ts';
import { History } from '../../src-main/history/history.ts';
import { DRILLS } from '../episodes.ts';
import { GROWTH_TARGET, type Measure } from '../figure.ts';
import { inNewHome } from '../product.ts';
import { cpuMs, warmMedian } from '../timing.ts';

const EPISODES = 100_000;
const PAGE = { byFamily: true, offset: 0, limit: 300 };
const target = { atMost: 100 };

/** A person's, an outside client's and an evaluation's episode on each fleet. */
function record(home: string): void {
  const workspace = new Workspace(home);
  const { history, library } = workspace;
  const { number } = history.evaluations.begin('{}', 1, false);
  const players = [
    { player: 'Sam' },
    { player: 'client', origin: { protocol: 'openenv' } },
    { player: 'ppo' },
  ] as const;
  for (const drill of Object.values(DRILLS).map((id) => library.drill(id))) {
    for (const each of players) {
      const terms = { seed: 1, mode: 'exam', root: false, surprise: false, attended: each.player === 'Sam' } as const;
      const setup = { ...terms, ...each, lineup: { solo: each.player } };
      const { id, episode, recorder } = startRecording(workspace, drill, setup);
      episode.finish();
      recorder.append(episode.drain());
      recorder.release();
      const { fleet, level } = drill;
      const result = { agent: 'ppo', drill: drill.id, seed: 1, repeat: 0, fleet, level, episode: id };
      if (each.player === 'ppo')
        history.evaluations.add(number, { ...result, outcome: 'unsolved', score: 0, steps: 0, harm: 0 });
    }
  }
  workspace.close();
}

/** Playing so many would take hours. Lists read no events, so the copies have none. */
function multiply(home: string, episodes: number): void {
  const database = new Sqlite(join(home, 'history.db'));
  const names = database.prepare("SELECT name FROM pragma_table_info('episodes')").pluck().all();
  const kept = names.filter((name) => name !== 'number' && name !== 'id' && name !== 'seed').join(', ');
  const copy = database.prepare(`
    INSERT INTO episodes (id, seed, ${kept}) SELECT lower(hex(randomblob(8))), number + :count, ${kept}
    FROM episodes ORDER BY number LIMIT :missing`);
  const count = database.prepare<[], number>('SELECT count(*) FROM episodes').pluck();
  for (let held = count.get() ?? 0; held < episodes; held = count.get() ?? 0)
    copy.run({ count: held, missing: episodes - held });
  database.exec(`
    REPLACE INTO results (evaluation, agent, drill, seed, repeat, fleet, level, episode, outcome, score, steps, harm)
    SELECT 1, player, drill, seed, 0, fleet, level, id, outcome, score, steps, 0 FROM episodes WHERE player = 'ppo'`);
  database.close();
}

/** Opens the file and asks what the History screen asks. */
function showMs(home: string, search?: string): number {
  const show = (): void => {
    const history = new History(home);
    history.list({ ...PAGE, search, source: 'single' });
    history.list({ search, limit: 1 });
    history.close();
  };
  return warmMedian(3, () => cpuMs(show));
}

function timesAt(home: string, episodes: number): { openMs: number; searchMs: number } {
  multiply(home, episodes);
  return { openMs: showMs(home), searchMs: Math.max(showMs(home, 'nginx'), showMs(home, 'nothing has this')) };
}

export const measure: Measure = () =>
  inNewHome((home) => {
    record(home);
    const tenth = timesAt(home, EPISODES / 10);
    const { openMs, searchMs } = timesAt(home, EPISODES);
    return [
      { what: 'Opening a history of 100,000 episodes', value: openMs, unit: 'ms', target },
      { what: 'Opening and searching it', value: searchMs, unit: 'ms', target },
      {
        what: 'Cost of ten times the episodes in the history (100,000)',
        value: searchMs / tenth.searchMs,
        unit: 'times',
        target: GROWTH_TARGET,
      },
    ];
  });
