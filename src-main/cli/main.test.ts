import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DRILL } from '../api/testing/client.ts';
import { Brownout } from './testing/brownout.ts';

test.each([
  [['drils'], 'Did you mean drills?'],
  [['run', 'disk_space', '--agent', 'idle'], DRILL],
  [['run', DRILL, '--agent', 'constructor'], 'There is no agent "constructor"'],
  [['run', DRILL, '--agent', 'heuristic:mine'], 'There is no agent "heuristic:mine"'],
  [['run', DRILL, '--agent', 'team:idle,random:mine,idle'], 'There is no agent "random:mine"'],
  [['leaderboard', '--fleet', 'shp'], 'There is no fleet "shp"'],
  [['sh', '--fleet', 'webtier'], 'The nearest are: web-tier'],
  [['export', '--all', '-o', 'grades.xlsx'], 'Excel opens a .csv'],
  [['run', DRILL], '--agent NAME or --script FILE'],
  [['run', DRILL, '--agent', 'idle', '--seed', '1.5'], 'whole number'],
  [['run', DRILL, '--script', 'missing.sh'], 'Cannot read missing.sh'],
  [['check', '--seeds', '0-4000000000'], 'limit'],
  [['play'], 'Name either'],
  [['export', 'abc'], 'no episode "abc"'],
])('%j is a wrong call', async (args, message) => {
  const result = await new Brownout().run(args);
  expect(result).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test.runIf(process.platform === 'linux')(
  'with no display, it serves the interface and prints the address',
  async () => {
    const running = new Brownout().start([]);
    await running.type('', 'Ctrl-C');
    const [address = ''] = /http:\S+#key=\S+/.exec(running.stdout) ?? [];
    expect(await (await fetch(address)).text()).toContain('<title>Brownout</title>');
    running.child.kill('SIGINT');
    expect(await running.status).toBe(0);
  },
);

test('an unwritable data folder fails a run, but not what needs no history', async () => {
  const brownout = new Brownout();
  writeFileSync(join(brownout.folder, 'data'), '');
  expect(await brownout.run(['run', DRILL, '--agent', 'idle', '--json'])).toEqual({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('Cannot write to the data folder'),
  });
  expect(await brownout.json(['drills'])).toContainEqual(
    expect.objectContaining({ id: DRILL, fleet: 'single-host', level: expect.any(Number), tags: expect.any(Array) }),
  );
});

describe('run', () => {
  test('runs at once share a new history, and one seed gives the same steps', async () => {
    const brownout = new Brownout();
    const run = (agent: string, seed: string) =>
      brownout.json(['run', 'cascading_db_failure', '--agent', agent, '--seed', seed]);
    const runs = await Promise.all([run('reference', '7'), run('reference', '7'), run('idle', '7')]);
    const [first, again, idle] = runs;
    expect(first).toMatchObject({ drill: 'cascading_db_failure', seed: 7, outcome: 'solved', solved: true });
    expect(first.steps[0]).toMatchObject({
      actor: 'reference',
      command: expect.any(String),
      status: expect.any(Number),
    });
    expect(again.steps).toEqual(first.steps);
    expect(idle).toMatchObject({ outcome: 'unsolved', solved: false });

    const history = await brownout.json(['history']);
    expect(history).toHaveLength(3);
    for (const { id, drill, solved, score } of runs) {
      expect(history).toContainEqual(expect.objectContaining({ id, drill, solved, score }));
    }
  });

  test("a team's transcript says who ran each command, and why", async () => {
    const { stdout } = await new Brownout().run(['run', 'process_recovery', '--agent', 'team']);
    expect(stdout).toMatch(/^# postgres does not answer.*\ndataops\$ systemctl status postgres$/m);
    expect(stdout).toMatch(/^orchestrator\$ incident resolve$/m);
  });

  test('an agent that played by itself has all the credit in the report', async () => {
    const brownout = new Brownout();
    const { id } = await brownout.json(['run', 'first_page', '--agent', 'team:idle,idle,idle']);
    expect((await brownout.run(['export', id, '--format', 'md'])).stdout).not.toContain('typed by a person');
  });

  test('a script may come from Windows, and ends where it exits', async () => {
    const script = '\ufeffwhoami\r\nfor n in 1 2; do\r\n  echo $n\r\ndone\r\nexit\r\necho never\r\n';
    const { steps, outcome } = await new Brownout().json(['run', DRILL, '--root', '--script', '-'], script);
    expect(steps.slice(0, 2).map(({ output }) => output)).toEqual(['root\n', '1\n2\n']);
    expect(JSON.stringify(steps)).not.toContain('never');
    expect(outcome).toBe('unsolved');
  });

  test('its episode can be exported by the start of its id', async () => {
    const brownout = new Brownout();
    const { id, steps } = await brownout.json(['run', DRILL, '--script', '-'], 'seq 30000');
    expect(steps[0].output.endsWith('\n30000\n')).toBe(true);
    expect(await brownout.json(['export', id.slice(0, 5)])).toMatchObject({ id, steps });
    await brownout.run(['export', id, '--format', 'md', '--output', 'report.md']);
    expect(readFileSync(join(brownout.folder, 'report.md'), 'utf8')).toContain('$ seq 30000\n1\n2\n');
    expect(await brownout.run(['export', id, '--output', 'no/such.md'])).toMatchObject({ status: 1 });
  });
});

describe('sh', () => {
  test("has the script's streams and status, and records nothing", async () => {
    const brownout = new Brownout();
    const result = await brownout.run(['sh', '-c', 'whoami; wc -l; echo oops >&2; exit 7'], 'a\nb\n');
    expect(result).toEqual({ status: 7, stdout: 'root\n2\n', stderr: expect.stringMatching(/oops\n$/) });
    expect(existsSync(join(brownout.folder, 'data'))).toBe(false);
  });

  test("reads its script from standard input, in a drill's world", async () => {
    const brownout = new Brownout();
    expect((await brownout.run(['sh', '--drill', DRILL], 'df')).stdout).toContain('100%');
    expect((await brownout.run(['sh'], 'df')).stdout).not.toContain('100%');
  });

  test('stops quietly when its reader leaves', async () => {
    const running = new Brownout().start(['sh', '-c', 'yes']);
    await once(running.child.stdout, 'data');
    running.child.stdout.destroy();
    expect(await running.status).toBe(0);
    expect(running.stderr).not.toMatch(/error/i);
  });
});

test('check fails a broken file and goes on to the next drill', async () => {
  const brownout = new Brownout();
  writeFileSync(join(brownout.folder, 'torn.yaml'), 'id: [');
  const { status, stdout } = await brownout.run(['check', 'torn.yaml', DRILL, '--seeds', '2', '--json']);
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject([
    { drill: 'torn.yaml', passed: false, error: expect.stringContaining('torn.yaml') },
    { drill: DRILL, passed: true, checks: expect.arrayContaining([expect.objectContaining({ seed: 2 })]) },
  ]);
});

test('drills are listed by fleet and level, each with its tier', async () => {
  const drills = await new Brownout().json(['drills', '--fleet', 'shop', '--level', '1']);
  expect(new Set(drills.map(({ fleet, level }) => `${fleet} ${level}`))).toEqual(new Set(['shop 1']));
  expect(drills).toContainEqual(expect.objectContaining({ id: 'warmup_auth_crash', tier: 'warmup' }));
});
