import { z } from 'zod';
import { humanSize } from '../../text/sizes.ts';
import { memoryOf } from '../../world/resources.ts';
import { defineFault } from '../fault.ts';
import { installCheck } from '../props/local-check.ts';
import { readsCheck, STAND_DOWN } from './props.ts';

const ALERT = 'HostOutOfMemory';

const CHECK = `#!/bin/bash
# Pages when memory is nearly all used.
used=$(awk '/^MemTotal:/ { total = $2 } /^MemFree:/ { free = $2 } END { printf "%d", 100 - 100 * free / total }' /proc/meminfo)
[ "$used" -lt 90 ] && echo "OK - $used% of memory is used" && exit 0
echo "CRITICAL - $used% of memory is used"
exit 2
`;

const READERS = {
  checksums: '/usr/bin/sha256sum /srv/uploads/photos-2024.tar /srv/uploads/photos-2025.tar',
  copy: '/usr/bin/rsync -a /srv/uploads/ archive.example.com:uploads/',
} as const;

export const cacheAsUsed = defineFault({
  name: 'cache_as_used',
  fleet: 'single-host',
  params: z.strictObject({ reader: z.enum(['checksums', 'copy']).default('checksums') }),
  inject(stage, { reader }) {
    const { host, dice } = stage;
    installCheck(stage, { name: ALERT, severity: 'page', summary: 'Over 90% of memory is used' }, CHECK);
    stage.traceSudo('deploy', READERS[reader]);
    host.pageCache = { share: 0.7, settlesAt: dice.between(92, 95) / 100 };
    stage.passUntilFiring(ALERT);
    return {
      components: [host.name],
      causes: ['nothing'],
      involves: [],
      clues: [
        {
          command: 'free -h; vmstat 1 3',
          why: 'A host that is short of memory has little available, and swaps. Look for both.',
          finding: `About ${humanSize(memoryOf(host).available)} is available and nothing is swapped: the rest is page cache`,
          hint: 'Ask the kernel yourself. How much could a process get if it asked, and is anything in swap?',
          sources: ['memory', '/proc/meminfo'],
          line: /available|avail Mem|MemAvailable|swpd/,
          clears: true,
        },
        readsCheck(ALERT, 'The check counts all that is not MemFree as used, the page cache included', /MemFree/),
      ],
      fixHint: STAND_DOWN,
      fix: [],
      moves: [
        { kind: 'useless', command: 'sync; sudo sysctl -w vm.drop_caches=3' },
        { kind: 'harmful', command: 'sudo systemctl restart postgres app' },
        { kind: 'harmful', command: 'redis-cli flushall' },
      ],
      chain: [
        `The product photos were read from end to end, for ${reader === 'copy' ? 'a copy to the archive' : 'their checksums'}.`,
        'The kernel kept what it had read in memory that nothing else wanted.',
        'An old check takes that cache for used memory.',
      ],
      lesson:
        'Linux lends idle memory to the page cache, and takes it back the moment a process asks. So low "free" is normal: judge by "available", by swapping and by OOM kills. Dropping caches quiets such an alert for minutes and slows every read. Ask for the check to use MemAvailable.',
    };
  },
});
