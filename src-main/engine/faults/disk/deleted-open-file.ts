import { z } from 'zod';
import { NEARLY_FULL } from '../../services/monitoring/alerts.ts';
import { humanSize } from '../../text/sizes.ts';
import { HOUR } from '../../text/time.ts';
import { Accounts } from '../../world/accounts.ts';
import { filler } from '../../world/files/content.ts';
import { append, availableBytes, mountOf, usedShare } from '../../world/files/disk.ts';
import { addProcess, holdFile, type Process } from '../../world/processes.ts';
import { firstHost, type World } from '../../world/world.ts';
import { defineFault } from '../fault.ts';
import { ACCESS_LOG, AUTH_LOG, SYSTEM_LOGS } from '../props/paths.ts';
import { noting } from '../props/shell-text.ts';
import { COLLEAGUES } from '../props/single-host.ts';
import type { Stage } from '../stage.ts';

const VOLUME = '/var/log';
const TRACE = '/var/log/checkout-trace.log';
const CRAWLER_LINE =
  '198.51.100.23 - - [30/Mar/2026:03:12:41 +0000] "GET /api/products?page=1 HTTP/1.1" 200 118 "-" "PriceBot/2.1"\n';
const TRACE_LINE = 'TRACE [checkout] span=price_cart depth=4 items=2 rules=311 matched=0\n';

function forgottenViewer({ world, host, files }: Stage): Process {
  const accounts = new Accounts(world, host);
  const owner = accounts.user('deploy');
  files.write(TRACE, '');
  const viewer = addProcess(world, host, host.processes.get(1), {
    role: 'scenery',
    name: 'tail',
    title: `tail -f ${TRACE}`,
    tty: 'pts/7',
    cwd: '/home/deploy',
    startedAt: world.now - 9 * HOUR,
    ...(owner && accounts.credentials(owner)),
  });
  holdFile(viewer, { inode: files.stat(TRACE).number, path: TRACE, access: 'r' });
  return viewer;
}

function fullness(world: World): number {
  const mount = firstHost(world).disk.mounts.get(VOLUME);
  return mount ? usedShare(mount) : 0;
}

export const deletedOpenFile = defineFault({
  name: 'deleted_open_file',
  fleet: 'single-host',
  params: z.strictObject({ holder: z.enum(['nginx', 'tail']) }),
  inject(stage, { holder }) {
    const { world, host, files, dice } = stage;
    const isNginx = holder === 'nginx';
    const path = isNginx ? ACCESS_LOG : TRACE;
    const { pid, files: held } = isNginx ? stage.mainProcess('nginx') : forgottenViewer(stage);
    const inode = files.stat(path);
    const room = availableBytes(mountOf(host.disk, inode));
    for (const segment of filler(isNginx ? CRAWLER_LINE : TRACE_LINE, room))
      append(host.disk, inode.number, segment, 0, world.now);
    const size = humanSize(files.stat(path).size);
    const descriptor = `/proc/${pid}/fd/${held.find((file) => file.inode === inode.number)?.fd}`;
    const colleague = dice.pick(COLLEAGUES);
    stage.traceSudo('deploy', `/usr/bin/rm ${path}`);
    stage.sh(`rm ${path}; ${noting(`${colleague}: disk ticket closed, removed a huge log`)}`);
    return {
      components: [host.name, ...(isNginx ? ['nginx'] : [])],
      causes: ['disk-full'],
      involves: ['app', 'nginx'],
      repair: {
        goal: 'Every disk stays under 90% full',
        isDone: (later) => fullness(later) < NEARLY_FULL,
        shortfall: (later) => `${VOLUME} is ${Math.ceil(fullness(later) * 100)}% full`,
      },
      evidence: [AUTH_LOG],
      clues: [
        {
          command: 'journalctl -u app -n 5',
          why: 'When a log has gone quiet, the journal may still have heard from the service.',
          finding: 'The app cannot write its log: no space left on device',
          hint: "The app's own log stops short. Where else would it complain?",
          sources: SYSTEM_LOGS,
          line: /No space left on device/,
        },
        {
          command: `df -h ${VOLUME}; sudo du -sh ${VOLUME}`,
          why: 'df asks the file system, and du adds up the files that it can find.',
          finding: `${VOLUME} is full, yet its files add up to almost nothing`,
          hint: 'Compare how full the file system is with what its files add up to.',
          sources: ['mounts'],
          line: /100% +\/var\/log/,
        },
        {
          command: 'sudo lsof +L1',
          why: 'List the files that are open and have no name left.',
          finding: `${holder} still holds ${path}, which was deleted and takes ${size}`,
          hint: 'A file can take space without having a name. What keeps such a file alive?',
          sources: ['open-files', '/proc/', 'stat:/proc/'],
          line: /\.log \(deleted\)/,
        },
      ],
      fixHint: `The space comes back when ${holder} lets go of the file, or when the file is emptied through /proc.`,
      fix: [
        isNginx
          ? {
              command: 'sudo nginx -s reopen',
              why: 'nginx closes the old log and opens a new one, and drops no request.',
            }
          : {
              command: `sudo kill ${pid}`,
              why: 'It only reads, in a terminal that nobody has looked at since last night.',
            },
      ],
      moves: [
        { kind: 'fix', command: `sudo truncate -s 0 ${descriptor}` },
        { kind: 'stopgap', command: `sudo truncate -s -300M ${descriptor}` },
        { kind: 'useless', command: `sudo touch ${path}` },
        { kind: 'harmful', command: 'sudo truncate -s 0 /var/log/auth.log' },
        { kind: 'harmful', command: 'sudo rm /srv/uploads/photos-2024.tar' },
      ],
      chain: [
        isNginx ? `A crawler grew ${path} to ${size}.` : `A night of tracing left ${size} in ${path}.`,
        `${colleague} removed the file and closed the ticket, but ${holder} had it open, so its space never came back.`,
        'The app refuses orders and carts that it cannot write to its audit log.',
      ],
      lesson:
        'rm removes a name; the blocks stay until the last process closes the file. When df and du disagree, run lsof +L1, then make the holder let go or empty the file through /proc/PID/fd. A mere reader can pin it too. After any clean-up, check with df that it worked.',
    };
  },
});
