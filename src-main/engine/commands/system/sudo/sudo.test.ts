import { expect, test } from 'vitest';
import { keyboard } from '../../../testing/keyboard.ts';
import { sandbox } from '../../../testing/sandbox.ts';

test('the command gets root, a clean environment and a line in auth.log', () => {
  const { type } = keyboard({ attended: false });
  expect(type('cat /etc/shadow')).toContain('Permission denied');
  expect(type(`export A=1; sudo B=2 bash -c 'echo $(id -u) $HOME $SUDO_USER "[$A]" $B'`)).toBe('0 /root user [] 2\n');
  expect(type(`sudo -E bash -c 'echo $A $HOME'`)).toBe('1 /home/user\n');
  expect(type('sudo false; echo $?')).toBe('1\n');
  expect(type('cat /var/log/auth.log')).toContain(
    'user : TTY=pts/0 ; PWD=/home/user ; USER=root ; COMMAND=/usr/bin/false',
  );
});

test.each(['sudo -i', 'sudo -s', 'sudo su -', 'sudo bash'])('%s is a root shell that survives Ctrl-C', (line) => {
  const { type, signal } = keyboard({ attended: false });
  type(line);
  type('sleep 100');
  signal('INT');
  expect(type('whoami')).toBe('root\n');
  type('exit');
  expect(type('whoami')).toBe('user\n');
});

test('a signal to sudo reaches the command', () => {
  const { sh } = sandbox();
  expect(sh('sudo sleep 100 & sleep 1; pkill sudo; wait $!; echo $?; pgrep -c sleep').stdout).toBe('143\n0\n');
});

test('rules name users, groups, targets and commands, and the last that matches decides', () => {
  const { sh } = sandbox();
  const asDeploy = (line: string) => sh(`runuser -u deploy -- sudo ${line}`);
  expect(asDeploy('id').stderr).toBe('deploy is not in the sudoers file.\n');
  sh(`cat > /etc/sudoers.d/deploy <<END
Cmnd_Alias LOOK = /bin/systemctl is-active *, /usr/bin/whoami
%deploy ALL = (root, app) NOPASSWD: LOOK, !/usr/bin/systemctl is-active sshd, PASSWD: /usr/bin/id
END`);
  expect(asDeploy('systemctl is-active app').stdout).toBe('active\n');
  expect(asDeploy('-u app whoami').stdout).toBe('app\n');
  for (const line of ['systemctl stop app', 'systemctl is-active sshd', '-u postgres whoami', 'PATH=/tmp whoami'])
    expect(asDeploy(line).stderr).toMatch(/^Sorry, user deploy is not allowed to execute/);
  expect(asDeploy('id').stderr).toBe('sudo: a password is required\n');
});

test('a line with a mistake is skipped, and a file that anyone may write is not trusted', () => {
  const { sh } = sandbox();
  const skipped = sh('echo nonsense > /etc/sudoers.d/bad; echo @include /etc/sudoers >> /etc/sudoers; sudo whoami');
  expect(skipped).toMatchObject({ stdout: 'root\n', stderr: expect.stringContaining('bad:1: syntax error') });
  expect(sh('chmod 666 /etc/sudoers; sudo true').stderr).toContain('/etc/sudoers is world writable');
});

test('su needs root, and an account without a shell refuses', () => {
  const { sh } = sandbox();
  expect(sh('su - user -c pwd').stdout).toBe('/home/user\n');
  expect(sh('su user -c su').stderr).toBe('su: Authentication failure\n');
  expect(sh('su www-data -c id').stdout).toBe('This account is currently not available.\n');
  expect(sh('su -s /bin/bash www-data -c whoami').stdout).toBe('www-data\n');
});
