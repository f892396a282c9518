import { expect, test } from 'vitest';
import { keyboard } from '../../testing/keyboard.ts';
import { sandbox } from '../../testing/sandbox.ts';

const { sh } = sandbox();
sh('logger -t probe -p err First; sleep 600; logger -t probe second; echo third | logger -t probe -p cron.info');

test.each([
  ['', 'First second third'],
  ['-n 2', 'second third'],
  ['-rn1', 'third'],
  ['-p err', 'First'],
  ['-p notice..info', 'second third'],
  ['--since "5 min ago"', 'second third'],
  ['--since=-1h --until -5m', 'First'],
  ['--since today -b 0 -g first', 'First'],
  ['--facility=cron', 'third'],
  ['PRIORITY=3 PRIORITY=6', 'First third'],
])('journalctl %s', (flags, messages) => {
  expect(sh(`journalctl -t probe -o cat ${flags}`).stdout).toBe(`${messages.replaceAll(' ', '\n')}\n`);
});

test('journalctl prints JSON, and knows a unit by its alias', () => {
  const entry = JSON.parse(sh('journalctl -u ssh.service _PID=800 -o json').stdout);
  expect(entry).toMatchObject({ _SYSTEMD_UNIT: 'sshd.service', MESSAGE: 'Server listening on 0.0.0.0 port 22.' });
});

test.each([
  ['journalctl --since soon', 1, 'Failed to parse timestamp: soon'],
  ['journalctl -b -1', 1, 'No such boot ID'],
  ['sudo -u deploy journalctl', 1, 'insufficient permissions'],
  ['sudo -u user systemctl restart app', 4, 'Access denied'],
  ['systemctl status nothing', 4, 'Unit nothing.service could not be found.'],
  ['systemctl start nothing', 5, 'Unit nothing.service not found.'],
  ['systemctl reload redis', 3, 'Job type reload is not applicable'],
  ['systemctl restrat app', 1, 'Unknown command verb restrat.'],
  ['systemctl start backup.timer', 2, 'not simulated'],
  ['systemctl show app -p IOWeight', 2, 'not simulated'],
  ['systemctl edit app', 1, 'Cannot edit units if not on a tty'],
])('%s is refused', (line, status, complaint) => {
  expect(sh(line)).toMatchObject({ status, stderr: expect.stringContaining(complaint) });
});

test('journalctl -f prints new entries until Ctrl-C', () => {
  const { type, wait, signal, terminal } = keyboard();
  type('(sleep 5; logger -t probe later) & journalctl -f -t probe -o cat');
  expect(wait(4000)).toBe('');
  expect(wait(2000)).toBe('later\n');
  signal('INT');
  expect(terminal.prompt.kind).toBe('line');
});

test('systemctl edit writes a drop-in and loads it', () => {
  const { type, send } = keyboard();
  type('sudo systemctl edit app');
  send({ kind: 'edit', text: '[Service]\nLimitNOFILE=4096\n', quit: true });
  expect(type('systemctl show app -p LimitNOFILE')).toBe('LimitNOFILE=4096\n');
  expect(type('systemctl cat app')).toContain('# /etc/systemd/system/app.service.d/override.conf');
});

test.each([
  ['journalctl --vacuum-size=100M', 'Vacuuming done, freed 0B of archived journals from /run/log/journal.'],
  ['journalctl --vacuum-time=2weeks', 'Vacuuming done, freed 0B of archived journals from /run/log/journal.'],
  ['journalctl --vacuum-time=soon', 'Failed to parse vacuum time: soon'],
  ['journalctl -F SYSLOG_IDENTIFIER | grep probe', 'probe'],
  ['systemctl show app -p MemoryPeak,NRestarts', 'NRestarts=0'],
  ['cd /var/log/nginx; mv access.log old; nginx -s reopen; stat -c %U:%G access.log', 'www-data:root'],
])('%s', (line, output) => {
  expect(sh(`{ ${line}; } 2>&1`).stdout).toBe(`${output}\n`);
});
