import { z } from 'zod';
import { Size } from '../../fleets/fleet.ts';
import { DRILL_DAY } from '../../fleets/template.ts';
import { app } from '../../services/app/app.ts';
import { debugLines } from '../../services/app/log.ts';
import { flood } from '../../services/logs.ts';
import { NEARLY_FULL } from '../../services/monitoring/alerts.ts';
import { ERROR_STAMP } from '../../services/nginx/log-lines.ts';
import { instancesOf } from '../../services/service.ts';
import { humanSize, MIB } from '../../text/sizes.ts';
import { MINUTE } from '../../text/time.ts';
import { type LineTable, lineTable, STAMP } from '../../world/files/burst.ts';
import { sizeOf } from '../../world/files/content.ts';
import { append, availableBytes, type Mount, mountOf, usedShare } from '../../world/files/disk.ts';
import { filesAsRoot } from '../../world/files/files.ts';
import { firstHost, type World } from '../../world/world.ts';
import { defineFault } from '../fault.ts';
import { APP_LOG, AUTH_LOG, ERROR_LOG, SYSTEM_LOGS } from '../props/paths.ts';
import type { Stage } from '../stage.ts';

const BLOCKS = 90;
const REPEATS_TO_MEASURE = 16;

function nginxDebugLines(): LineTable {
  const steps = [
    'http process request line',
    'http header: "Accept-Encoding: gzip, br"',
    'rewrite phase: 2',
    'http upstream connect: -2',
    'http proxy status 200 "200 OK"',
    'http write filter: l:1 f:0 s:412',
    'http finalize request: 0, "/api/products?" a:1, c:1',
    'event timer del: 14: 86413920',
  ];
  return lineTable(
    ERROR_STAMP,
    [48211, 48214, 48215, 48219].flatMap((connection, worker) =>
      steps.map((step) => `${STAMP} [debug] ${1025 + worker}#${1025 + worker}: *${connection} ${step}\n`),
    ),
  );
}

const WRITERS = {
  app: {
    path: APP_LOG,
    lines: debugLines,
    on: 's/level = info/level = debug/ /etc/app.conf',
    off: 's/level = debug/level = info/ /etc/app.conf',
  },
  nginx: {
    path: ERROR_LOG,
    lines: nginxDebugLines,
    on: 's/error.log;/error.log debug;/ /etc/nginx/nginx.conf',
    off: 's/ debug;/;/ /etc/nginx/nginx.conf',
  },
};

const volumeOf = ({ host, files }: Stage, path: string): Mount => mountOf(host.disk, files.stat(path));

function shortfalls(world: World): string[] {
  const host = firstHost(world);
  const full = [...host.disk.mounts.values()].filter((mount) => usedShare(mount) >= NEARLY_FULL);
  const configs = instancesOf(app, world, host).map(({ daemon }) => daemon.config);
  const discarded = configs
    .map((config) => config['log.file'])
    .filter((path) => (filesAsRoot(world, host).peek(path)?.kind ?? 'file') !== 'file');
  return [
    ...full.map((mount) => `${mount.path} is ${Math.ceil(usedShare(mount) * 100)}% full`),
    ...discarded.map((path) => `what the app writes to ${path} is thrown away`),
    ...(configs.some((config) => config['log.level'] === 'debug')
      ? ['the app logs at debug level, which will fill it again']
      : []),
  ];
}

export const debugLog = defineFault({
  name: 'debug_log',
  fleet: 'single-host',
  params: z.strictObject({
    writer: z.enum(['app', 'nginx']),
    /** What the night's logging left free. With much, some other fault has to use the rest. */
    leaves: Size.default(6 * MIB),
  }),
  prepare(stage, { writer, leaves }) {
    const { path, lines, on, off } = WRITERS[writer];
    const from = DRILL_DAY + stage.dice.between(35, 70) * MINUTE;
    const to = stage.world.now - stage.dice.between(2, 9) * MINUTE;
    const { number } = stage.files.stat(path);
    const table = lines();
    stage.traceSudo('deploy', `/usr/bin/sed -i ${on}`, from);
    for (let left = BLOCKS; left > 0; left--) {
      const time = Math.round(to - ((to - from) * (left - 1)) / BLOCKS);
      const bytes = (availableBytes(volumeOf(stage, path)) - leaves) / left;
      // Lines differ in length, so the block is measured before its size is chosen.
      const sample = flood(table, REPEATS_TO_MEASURE, time);
      append(stage.host.disk, number, { ...sample, times: Math.floor(bytes / sizeOf(sample)) }, 0, time);
    }
    stage.traceSudo('deploy', `/usr/bin/sed -i ${off}`, to);
  },
  inject(stage, { writer, leaves }) {
    const { path } = WRITERS[writer];
    const volume = volumeOf(stage, path);
    const mount = volume.path;
    const size = humanSize(stage.files.stat(path).size);
    const hadHelp = leaves > 100 * MIB;
    stage.passUntil(`${mount} is full`, () => availableBytes(volume) === 0);
    return {
      components: [stage.host.name, writer],
      causes: ['disk-full'],
      involves: ['app', 'nginx'],
      repair: {
        goal: 'Every disk stays under 90% full, and the audit log is kept',
        isDone: (world) => shortfalls(world).length === 0,
        shortfall: (world) => shortfalls(world).join(', '),
      },
      // It alone tells who switched the level.
      evidence: [AUTH_LOG],
      clues: [
        {
          command: 'journalctl -u app -n 8',
          why: 'When a log has gone quiet, the journal may still have heard from the service.',
          finding: 'The app cannot write its log: no space left on device',
          hint: "The app's own log stops short. What else would it tell, if it could not write there?",
          sources: SYSTEM_LOGS,
          line: /No space left on device/,
        },
        {
          command: 'df -h',
          why: 'Find out which file system is full.',
          finding: `${mount} is a file system of its own, and it is full`,
          hint: 'Check how full each file system is.',
          sources: ['mounts'],
          line: new RegExp(`100% +${mount}`),
        },
        {
          command: `sudo du -ah ${mount} | sort -h | tail -n 5`,
          why: 'Find what takes the space.',
          finding: `${path} holds ${size}`,
          hint: `Something under ${mount} is far larger than the rest. Find it before you delete anything.`,
          sources: [`${mount}/`, `stat:${mount}/`],
          line: new RegExp(`(\\dG|\\d{4}M?)\\b.*${path.split('/').at(-1)}|^${path}$`, 'm'),
        },
      ],
      fixHint: `Get the space back from ${path}. Mind that ${writer} has it open: a deleted file keeps its space until its writer lets go.`,
      fix: [
        {
          command: `sudo truncate -s 0 ${path}`,
          why: 'Emptying the file frees its space at once, even while it is open.',
        },
      ],
      moves: hadHelp
        ? [{ kind: 'useless', command: `sudo rm ${path}` }]
        : [
            { kind: 'fix', command: `sudo rm ${path} && sudo systemctl restart ${writer}` },
            { kind: 'fix', command: `sudo gzip -c ${path} > /var/tmp/old.gz && sudo cp /dev/null ${path}` },
            { kind: 'stopgap', command: `sudo truncate -s -300M ${path}` },
            { kind: 'useless', command: `sudo rm ${path}` },
            { kind: 'useless', command: 'sudo rm -f /tmp/*.log' },
            { kind: 'harmful', command: 'sudo systemctl restart app' },
            { kind: 'harmful', command: 'sudo rm /srv/uploads/photos-2024.tar' },
          ],
      chain: [
        `${writer} logged at debug level all night. It was switched back, but left ${size} in ${path}.`,
        hadHelp
          ? `The app retries its database with no pause and logs each failure, which used the rest of ${mount}.`
          : `Ordinary logging used the rest of ${mount}.`,
        hadHelp
          ? 'Unable to log, the app crashed, failed to start five times, and systemd gave up on it.'
          : 'The app refuses orders and carts that it cannot write to its audit log.',
      ],
      lesson:
        'df says which file system is full and du says why. Removing a file that a process holds open frees nothing: empty it, or make the writer reopen it, and when df and du disagree, run lsof +L1. Rotating by size as well as by day would have prevented this.',
    };
  },
});
