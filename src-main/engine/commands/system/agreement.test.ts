import { describe, expect, test } from 'vitest';
import { sandbox } from '../../testing/sandbox.ts';
import { MIB } from '../../text/sizes.ts';

function reader() {
  const box = sandbox();
  const read = (script: string) => {
    const { stdout, stderr } = box.sh(script);
    expect(stderr).toBe('');
    expect(stdout).toMatch(/\d/);
    return Number(stdout);
  };
  return { ...box, read };
}

describe.each([
  ['a healthy host', 0],
  ['a host that swaps', 7000 * MIB],
])('on %s', (_, extraBytes) => {
  function strained() {
    const box = reader();
    for (const process of box.host.processes.values()) if (process.name === 'app') process.memoryBytes += extraBytes;
    return box;
  }

  test('ps, top, /proc and systemctl agree about a process', () => {
    const { read } = strained();
    const resident = read('ps -o rss= -p 6379');
    expect(resident).toBeGreaterThan(30_000);
    expect(read("top -bn1 -p 6379 | awk '$1 == 6379 { print $6 }'") / resident).toBeCloseTo(1, 2);
    expect(read("awk '/VmRSS/ { print $2 }' /proc/6379/status")).toBe(resident);
    expect(read("awk '{ print $24 * 4 }' /proc/6379/stat")).toBe(resident);
    expect(read('systemctl show -P MemoryCurrent redis') / 1024 / resident).toBeCloseTo(1, 3);
  });

  test('free, top, vmstat and /proc agree about memory and swap', () => {
    const { sh } = strained();
    const [, available, swapUsed] = /Mem:.* (\d+)\nSwap: +\d+ +(\d+)/.exec(sh('free').stdout) ?? [];
    expect(Number(swapUsed) > 0).toBe(extraBytes > 0);
    expect(sh('cat /proc/meminfo').stdout).toMatch(new RegExp(`MemAvailable: +${available} kB`));
    expect(sh('top -bn1').stdout).toContain(`${(Number(available) / 1024).toFixed(1)} avail Mem`);
    expect(sh('vmstat').stdout.split('\n')[2]?.trim().split(/ +/)[2]).toBe(swapUsed);
    expect(sh('cat /proc/swaps').stdout).toContain(`\t${swapUsed}\t`);
  });
});

test('ps, top, pgrep and /proc count the same processes', () => {
  const { sh } = sandbox();
  const count = (script: string, pattern: RegExp) => sh(script).stdout.match(pattern)?.length;
  const listed = count('ps -e -o pid=', /\d+/g);
  expect(listed).toBeGreaterThan(30);
  expect(sh('top -bn1').stdout).toContain(`${listed} total`);
  expect(count('ls /proc', /^\d+$/gm)).toBe(listed);
  expect(sh('pgrep -c .').stdout).toBe(`${Number(listed) - 1}\n`);
});

test('swapping shows as traffic, waiting and pressure', () => {
  const { sh, read, host } = reader();
  const swappedIn = "vmstat 2 2 | awk 'END { print $7 }'";
  expect(read(swappedIn)).toBe(0);
  host.memoryBytes = 2000 * MIB;
  expect(read(swappedIn)).toBeGreaterThan(1000);
  expect(read("iostat -dxy sda 2 1 | awk '/^sda/ { print $NF }'")).toBeGreaterThan(20);
  expect(sh('cat /proc/pressure/memory').stdout).toMatch(/^some avg10=[1-9]/);
});

test('a deleted log that is still open counts for df and lsof but not for du, until it is truncated', () => {
  const { sh, read } = reader();
  const gap = () => read("df -k /var/log | awk 'NR == 2 { print $3 }'") - read('du -sk /var/log | cut -f1');
  const usual = gap();
  sh('fallocate -l 1025M /var/log/app.log; rm /var/log/app.log');
  const held = read("lsof +L1 | awk 'NR == 2 { print $7 }'");
  expect(held).toBeGreaterThan(1024 * MIB);
  expect(gap() - usual).toBe(Math.ceil(held / 4096) * 4);
  expect(sh('ls -l /proc/8080/fd').stdout).toContain('3 -> /var/log/app.log (deleted)');
  expect(sh('sudo -u user lsof +L1')).toMatchObject({ stdout: '', status: 1 });
  sh(': > /proc/8080/fd/3');
  expect(gap()).toBe(usual);
});

test('lsof follows a log that was moved, and a program whose link was switched', () => {
  const { sh } = sandbox();
  sh('mv /var/log/app.log /var/log/nginx/old.log; ln -sfn releases/2.13.4 /opt/app/current');
  expect(sh('lsof -p 8080').stdout).toMatch(/releases\/2.14.0\/bin\/app\n(.*\n)*.*\/var\/log\/nginx\/old.log\n/);
});

test('lsof, fuser, ss and systemctl name the same listener', () => {
  const { sh } = sandbox();
  const pid = sh('systemctl restart app; systemctl show -P MainPID app').stdout.trim();
  expect(sh('lsof -t -i :8080 -sTCP:LISTEN').stdout).toBe(`${pid}\n`);
  expect(sh('fuser 8080/tcp').stdout.trim()).toBe(pid);
  expect(sh('ss -ltnp').stdout).toContain(`"app",pid=${pid},`);
});

test.each([
  ["mount | tr -d '()' | awk '{print $3, $6}'", "awk '{print $2, $4}' /proc/mounts"],
  ["lsblk | awk '/SWAP/ {print $4}'", "swapon --show | awk 'NR > 1 {print $3}'"],
  [
    "netstat -tlne | awk '/:6379/ {print $7, $8}'",
    "echo $(id -u redis) $(lsof -nP -i :6379 | awk '/LISTEN/ {print $6}')",
  ],
  ['ps -p 8080 -o oom=,cgroup= | xargs', 'cat /proc/8080/{oom_score,cgroup} | xargs'],
])('%s agrees with %s', (one, other) => {
  const { sh } = sandbox();
  expect(sh(one)).toEqual({ stdout: sh(other).stdout, stderr: '', status: 0 });
  expect(sh(one).stdout).toMatch(/\w/);
});
