import { expect, it } from 'vitest';
import { sandbox } from '../testing/sandbox.ts';

const { sh } = sandbox();

it.each([
  ['dumpe2fs', 'dumpe2fs is not simulated'],
  ['sudo tcpdump -i any', 'tcpdump is not simulated'],
  ['timeout 1 strace -p 1', 'strace is not simulated'],
  ['echo 1 | xargs perl', 'perl is not simulated'],
  ['env python3', 'python3 is not simulated'],
  ['/usr/bin/time -v true', 'time is not simulated'],
  ["echo '#!/usr/bin/python3' > /tmp/a; chmod +x /tmp/a; /tmp/a", 'python3 is not simulated'],
  ['sudo /etc/init.d/nginx status', 'init scripts are not simulated'],
  ['cat /proc/net/tcp', 'this part of /proc is not simulated'],
  ['cd /proc/1; head io', 'this part of /proc is not simulated'],
  ['wc -l < /proc/diskstats', 'this part of /proc is not simulated'],
  ['ls /sys/block', 'this part of /sys is not simulated'],
])('%s says what the simulation lacks', (line, remark) => {
  const { stderr, status } = sh(line);
  expect(stderr.split('\n')[1]).toContain(`brownout: ${remark}`);
  expect(status).not.toBe(0);
});

it.each([
  'sudo sytemctl',
  './python3',
  'cat /proc/99999/status',
  'ls /proc/1/fd/99',
  'ls /system',
  '[ -e /sys/block ]; cd /nowhere',
])('%s fails as on a real host', (line) => {
  expect(sh(line).stderr).toMatch(/^[^\n]+\n$/);
});
