import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { stepsOf } from '#shared/events.ts';
import { preparePython } from '../scripts/setup/python.js';
import { exportToPath } from '../src-main/api/exports/exports.ts';
import { variedEpisodes } from '../src-main/api/testing/varied-episodes.ts';
import { temporaryFolder } from '../src-main/history/testing/samples.ts';

let python: string;
beforeAll(async () => {
  python = await preparePython('exports');
}, 600_000);

async function setUp() {
  const { workspace, ids } = await variedEpisodes();
  const folder = temporaryFolder();
  const env = { PATH: process.env.PATH, HOME: folder, HF_HUB_OFFLINE: '1', PYTHONUTF8: '1' };
  return {
    ids,
    folder,
    steps: (id) => stepsOf(workspace.history.get(id).record.events),
    run: (...args) => spawnSync(python, args, { cwd: folder, env, encoding: 'utf8', maxBuffer: 2 ** 26 }),
    save(name, order) {
      exportToPath(workspace, order, join(folder, name));
      return readFileSync(join(folder, name), 'utf8');
    },
  };
}

it('asciinema plays a recording to its end', async () => {
  const { ids, steps, run, save } = await setUp();
  save('all.cast', { format: 'cast' });
  const { status, stdout, stderr } = run('-m', 'asciinema', 'play', '--speed', '1000', 'all.cast');
  expect(status, stderr).toBe(0);
  for (const { command } of Object.values(ids).flatMap(steps))
    expect(stdout).toContain(command.replaceAll('\n', '\r\n'));
  expect(stdout).toContain('\x1b[31mred');
  expect(stdout).not.toMatch(/\x1b\]|\x07|\x9b/);
});

it("Harbor's validator accepts the trajectory of every kind of player, and refuses a damaged one", async () => {
  const { ids, folder, run, save } = await setUp();
  const validate = (name) => run('-m', 'harbor.utils.trajectory_validator', name);
  for (const [name, id] of Object.entries(ids)) {
    save(name, { format: 'atif', ids: [id] });
    const { status, stdout, stderr } = validate(name);
    expect(status, stdout + stderr).toBe(0);
  }
  const team = JSON.parse(readFileSync(join(folder, 'team'), 'utf8'));
  team.subagent_trajectories[0].steps[0].step_id = 2;
  writeFileSync(join(folder, 'damaged'), JSON.stringify(team));
  expect(validate('damaged').status).toBe(1);
});

it('datasets loads the chats, chat templates render every command, and JSON follows the published schema', async () => {
  const { ids, folder, steps, run, save } = await setUp();
  save('chats.jsonl', { format: 'sft-trl' });
  save('full.json', { format: 'json' });
  const [compact] = JSON.parse(save('compact.json', { format: 'json', compact: true }));
  writeFileSync(join(folder, 'broken.json'), JSON.stringify({ ...compact, score: 'high' }));
  const schema = join(import.meta.dirname, '../resources/schemas/episode.schema.json');
  const { status, stdout, stderr } = run(join(import.meta.dirname, 'python/read_exports.py'), folder, schema);
  expect(status, stderr).toBe(0);

  const { chats, schemaErrors } = JSON.parse(stdout);
  expect(schemaErrors).toEqual({ 'full.json': [], 'compact.json': [], 'broken.json': [expect.any(String)] });
  for (const id of Object.values(ids))
    for (const { seat, command } of steps(id)) {
      const { texts } = chats.find((chat) => chat.episode === id && chat.seat === seat);
      for (const text of texts) expect(text).toContain(`"command": ${JSON.stringify(command)}`);
    }
});
