import { describe, expect, test } from 'vitest';
import { DRILL } from '../../api/testing/client.ts';
import { Brownout } from '../testing/brownout.ts';

const PROMPT = /[$#] /;
const HOSTILE = String.raw`printf '\033]0;title\007\033[31m%s\033[0m\n' red`;

test('piped lines play a drill to its scorecard, past an editor and an overlong line', async () => {
  const lines = ['vi /tmp/x', 'x'.repeat(70_000), 'echo $((6 * 7))', 'incident giveup'];
  const { status, stdout } = await new Brownout().run(['play', DRILL, '--seed', '3'], lines.join('\r\n'));
  expect(status).toBe(0);
  expect(stdout).toMatch(/alert\][\s\S]*need the desktop app[\s\S]*brownout: [\s\S]*\n42\n[\s\S]*UNSOLVED/);
  expect(stdout).not.toContain('\x1b');
});

test('a drill that was killed resumes with all that had been shown', async () => {
  const brownout = new Brownout();
  const first = brownout.start(['play', DRILL]);
  await first.type('word=kept; echo saved > /tmp/note; echo $((6 * 7))\n', '\n42\n');
  const [{ id, state }] = await brownout.json(['history']);
  expect(state).toBe('live');
  expect(await brownout.run(['play', '--resume', id])).toMatchObject({ status: 1 });
  first.child.kill('SIGKILL');
  await first.status;

  const resumed = await brownout.run(['play', '--resume', id], 'echo $word $(cat /tmp/note)\nexit\n');
  expect(resumed.stdout).toMatch(/\n42\n[\s\S]*\nkept saved\n[\s\S]*--resume/);
  const inNewShell = await brownout.run(['play', '--resume', id], 'cat /tmp/note\n');
  expect(inNewShell.stdout).toContain('\nsaved\n');
});

describe.runIf(process.platform === 'linux')('at a real terminal', () => {
  test('lines are edited and completed, Ctrl-C interrupts, and output can only draw', async () => {
    const running = new Brownout().startAtTerminal(['play', DRILL]);
    await running.type('', PROMPT);
    await running.type('-l /etc/hostn\t\x01wc \r', '1 /etc/hostname');
    await running.type('yes\r', 'y\r');
    await running.type('\x03', PROMPT);
    await running.type(`${HOSTILE}\r`, '\x1b[31mred');
    expect(running.stdout).not.toContain('\x1b]');
    await running.type('exit\r', '--resume');
    expect(await running.status).toBe(0);
  });

  test('a refused line is explained, and the prompt comes back', async () => {
    const running = new Brownout().startAtTerminal(['play', DRILL]);
    await running.type('', PROMPT);
    await running.type(`\x1b[200~${'x'.repeat(70_000)}\x1b[201~\r`, 'brownout: ');
    await running.type('echo $((6 * 7))\r', '42\r');
    await running.type('exit\r', '--resume');
    expect(await running.status).toBe(0);
  });

  test('sh is an interactive root shell', async () => {
    const running = new Brownout().startAtTerminal(['sh']);
    await running.type('', PROMPT);
    await running.type('echo uid=$(id -u)\r', 'uid=0');
    running.child.stdin.write('exit 3\r');
    expect(await running.status).toBe(3);
  });

  test('the output of sh -c can only draw, too', async () => {
    const running = new Brownout().startAtTerminal(['sh', '-c', HOSTILE]);
    expect(await running.status).toBe(0);
    expect(running.stdout).toContain('\x1b[31mred');
    expect(running.stdout).not.toContain('\x1b]');
  });
});
