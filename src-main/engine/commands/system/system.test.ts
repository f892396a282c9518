import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { keyboard } from '../../testing/keyboard.ts';
import { sandbox } from '../../testing/sandbox.ts';
import { UNIT_COMMANDS } from '../units/index.ts';
import { SYSTEM_COMMANDS } from './index.ts';

const { sh } = sandbox();

test.each([
  ['ps aux', /^USER {9}PID %CPU %MEM {4}VSZ {3}RSS TTY {6}STAT START {3}TIME COMMAND\nroot {11}1 /],
  ['ps -ef', /^UID {10}PID {4}PPID {2}C STIME TTY {10}TIME CMD\n/],
  ['ps -aux --sort=-%mem | sed -n 2p', /^postgres +5432 /],
  ['ps aux | grep -c nothing-else', /^[12]\n$/],
  ['ps -C nginx -o pid=,user:3=,comm= f', /^ {3}1024 ro\+ nginx\n {3}1025 ww\+ {2}\\_ nginx\n/],
  ['ps --ppid 1024 --no-headers | wc -l', /^4\n$/],
  ['pgrep -u www-data -d, -P 1024', /^1025,1026,1027,1028\n$/],
  ['pgrep -of "nginx: master"', /^1024\n$/],
  ['pidof nginx', /^1028 1027 1026 1025 1024\n$/],
  ['pstree 1024', /^nginx---4\*\[nginx\]\n$/],
  ['top -bn1 -o %MEM | sed -n 8p', /^ {3}5432 postgres /],
  ['free -h', /\nMem: +8\.0Gi /],
  ['id user', /^uid=1000\(user\) gid=1000\(user\) groups=1000\(user\),4\(adm\),27\(sudo\)\n$/],
  ['hostname -f; nproc; grep -c ^processor /proc/cpuinfo', /^sre-lab.internal\n4\n4\n$/],
  ['sysctl -w vm.swappiness=1; cat /proc/sys/vm/swappiness', /^vm.swappiness = 1\n1\n$/],
  ['nice -n 7 sleep 9 & sleep 1; ps -o ni=,stat= -p $!; cut -d" " -f18,19 /proc/$!/stat', /^ +7 SN\n27 7\n$/],
  ['sleep 9 & renice 5 -p $!; ps -o ni= -p $!', /^\d+ \(process ID\) old priority 0, new priority 5\n +5\n$/],
  ['sysctl -n net.core.somaxconn; cat /proc/sys/net/core/somaxconn', /^4096\n4096\n$/],
  ["tr '\\0' ' ' < /proc/8080/cmdline", /^\/opt\/app\/current\/bin\/app --config \/etc\/app.conf $/],
  ['lsof -a -c rsyslog -d 3-9 +D /var/log | wc -l', /^5\n$/],
])('%s', (line, expected) => {
  expect(sh(line)).toMatchObject({ stdout: expect.stringMatching(expected), stderr: '' });
});

test.each([
  ['ps -o nonsense', 1, 'unknown user-defined format specifier "nonsense"'],
  ['ps -o maj_flt', 2, 'not simulated'],
  ['ps -o pid:99999999', 137, 'the field limit'],
  ['pgrep', 2, 'no matching criteria specified'],
  ['pgrep "("', 2, 'regex error'],
  ['sudo -u user pkill nginx', 1, 'killing pid 1024 failed: Operation not permitted'],
  ['sudo -u user killall -9 cron', 1, 'cron(500): Operation not permitted'],
  ['sudo -u user dmesg', 1, 'Operation not permitted'],
  ['sudo -u user cat /proc/8080/environ', 1, 'Permission denied'],
  ['sysctl -w vm.panic_on_oom=1', 2, 'not simulated'],
  ['echo 1 > /proc/sys/vm/overcommit_memory', 2, 'not simulated'],
  ['vmstat 0', 1, 'failed to parse argument'],
  ['reboot', 2, 'not simulated'],
])('%s is refused', (line, status, complaint) => {
  expect(sh(line)).toMatchObject({ status, stderr: expect.stringContaining(complaint) });
});

test('failed logins reach lastb', () => {
  const { sh, world } = sandbox();
  world.guessers.push({ address: '203.0.113.9', users: ['admin'], perMinute: 30 });
  expect(sh('sleep 20; lastb -1').stdout).toMatch(/^admin {4}ssh:notty {4}203.0.113.9 .*\n\nbtmp begins/);
});

test('top redraws by itself, obeys keys and gives the screen back', () => {
  const { type, send, wait, signal, terminal } = keyboard();
  const firstTask = (frame: string) => /COMMAND.*?\[2K *(\d+)/.exec(frame)?.[1];
  expect(firstTask(type('top'))).toBe('8080');
  expect(firstTask(send({ kind: 'key', key: 'M' }))).toBe('5432');
  expect(send({ kind: 'key', key: '1' })).toContain('%Cpu3');
  expect(wait(3000)).toContain('load average');
  expect(send({ kind: 'key', key: 'q' })).toContain('\x1b[?1049l');
  type('top');
  expect(signal('INT')).toContain('\x1b[?1049l');
  expect(terminal.prompt.kind).toBe('line');
});

test('top prints one plain frame for an agent', () => {
  const frame = keyboard({ attended: false }).type('top');
  expect(frame.match(/^top - /gm)).toHaveLength(1);
  expect(frame).not.toContain('\x1b');
});

test('no command line crashes a tool', async () => {
  const words = [
    '',
    '0',
    '1',
    '-1',
    '1e999',
    '99999999999999999999',
    'app',
    '__proto__',
    '/',
    '/proc',
    'a,b',
    '(',
    '*',
    'x=y',
  ];
  const verbs = [
    'status',
    'show',
    'cat',
    'mask',
    'enable',
    'edit',
    'list-dependencies',
    'reload',
    'set-property',
    '+L1',
  ];
  const commands = [...SYSTEM_COMMANDS, ...UNIT_COMMANDS].filter(({ name }) => !/kill|fuser/.test(name));
  const lines = fc.constantFrom(...commands).chain(({ name, options }) => {
    const flags = Object.values(options).flatMap((option) => option.flags.split(' '));
    const word = fc.constantFrom(...words, ...verbs, ...flags, ...flags);
    return fc
      .array(word, { maxLength: 4 })
      .map((args) => `timeout 3 ${name} ${args.map((arg) => `'${arg}'`).join(' ')}`);
  });
  const box = sandbox();
  await fc.assert(
    fc.property(lines, (line) => {
      expect(box.sh(line).stdout).not.toMatch(/NaN|undefined|Infinity/);
    }),
    { seed: 1, numRuns: 600 },
  );
});
