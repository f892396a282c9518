import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Brownout } from './testing/brownout.ts';

const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'small', tmpdir()]).status === 0;

const SCRIPT = `
  head -c 1000000 /dev/zero > data/ballast; echo old > data/report.md
  for n in $(seq 200); do echo "seq 3000; echo shown:\\$(($n))"; done | brownout play process_recovery > play 2>&1
  echo "status $?" >> play
  id=$(sed -n 's/^Episode \\([0-9a-f]*\\).*/\\1/p' play)
  cat /dev/zero >> data/ballast 2> /dev/null
  brownout export $id -o data/report.md 2> export; cat data/report.md >> export
  BROWNOUT_HOME=data/new brownout history 2> new
  rm data/ballast
  echo 'echo again:$((1))' | brownout play --resume $id > resumed`;

it.runIf(canMount)('a full disk stops a drill and says so, and the drill resumes once there is room', async () => {
  const brownout = new Brownout();
  const running = brownout.startOnSmallDisk('2m', SCRIPT);
  expect(await running.status, running.stderr).toBe(0);
  const printed = (name: string) => readFileSync(join(brownout.folder, name), 'utf8');
  const shownBy = (name: string) => printed(name).match(/^(shown|again):\d+$/gm);
  expect(printed('play').slice(-500)).toMatch(/is full\. Free some space.*\nstatus 1\n$/);
  expect(printed('export')).toMatch(/(is full|no space left).*\nold\n$/);
  expect(printed('new')).toContain('is full');
  expect(shownBy('resumed')).toEqual([...shownBy('play'), 'again:1']);
});
