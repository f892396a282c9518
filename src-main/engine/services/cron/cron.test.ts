import { expect, test } from 'vitest';
import { keyboard } from '../../testing/keyboard.ts';
import { sandbox } from '../../testing/sandbox.ts';

test('a job runs each minute as its owner, and only while cron does', () => {
  const { sh } = sandbox();
  sh("echo '* * * * * whoami >> /tmp/runs' | crontab -u deploy -");
  expect(sh('sleep 180; cat /tmp/runs').stdout).toMatch(/^(deploy\n){3}$/);
  expect(sh('grep -c "(deploy) CMD" /var/log/cron.log').stdout).toBe('3\n');
  expect(sh('systemctl stop cron; sleep 180; wc -l < /tmp/runs').stdout).toBe('3\n');
});

test('a job has a short PATH, and its command ends at a percent sign', () => {
  const { sh } = sandbox();
  sh("echo '* * * * * root echo $PATH > /tmp/path % ; touch /tmp/late' > /etc/cron.d/probe");
  expect(sh('sleep 62; cat /tmp/path; ls /tmp/late')).toMatchObject({ stdout: '/usr/bin:/bin\n', status: 2 });
});

test.each([
  ["echo '61 * * * * true'", '"-":0: bad minute'],
  ["echo '* * * * *'", 'bad command'],
  ["printf '* * * * * true'", 'missing newline'],
])('a table from %s is refused, and the old one stays', (source, complaint) => {
  const { sh } = sandbox();
  expect(sh(`${source} | crontab -`)).toMatchObject({ status: 1, stderr: expect.stringContaining(complaint) });
  expect(sh('crontab -l').stdout).toContain('backup.sh');
});

test('a full disk loses no table', () => {
  const { sh, host } = sandbox();
  for (const mount of host.disk.mounts.values()) mount.usedBytes = mount.totalBytes;
  expect(sh("echo '* * * * * true' | crontab -").stderr).toContain('No space left on device');
  expect(sh('crontab -l').stdout).toContain('backup.sh');
});

test('a user reaches only their own table, and can remove it', () => {
  const { sh } = sandbox();
  expect(sh('sudo -u user crontab -u root -l').stderr).toBe('must be privileged to use -u\n');
  expect(sh('sudo -u user crontab -r; sudo -u user crontab -l').stderr).toBe('no crontab for user\n');
});

test('the editor offers a second try after a mistake', () => {
  const { type, send, terminal } = keyboard();
  type('crontab -e');
  expect(send({ kind: 'edit', text: '* 25 * * * true\n', quit: true })).toContain('bad hour');
  type('y');
  expect(terminal.prompt).toMatchObject({ kind: 'editor', text: '* 25 * * * true\n' });
  send({ kind: 'edit', text: '* 23 * * * true\n', quit: true });
  expect(type('crontab -l')).toBe('* 23 * * * true\n');
});
