import { FENCE_FILE } from '../../../services/shop/roles/scheduler.ts';
import { isEnabled } from '../../../services/systemd/unit-file.ts';
import { DAY } from '../../../text/time.ts';
import { textOf } from '../../../world/files/content.ts';
import { filesAsRoot } from '../../../world/files/files.ts';
import { firstHost, type World } from '../../../world/world.ts';
import { defineFault, NO_PARAMS } from '../../fault.ts';
import { isWell } from '../../signs.ts';
import { inLog, post } from '../props.ts';

const UNIT = 'scheduler-canary';
const UNIT_FILE = `/etc/systemd/system/${UNIT}.service`;
const SETTINGS_FILE = `/etc/shop/${UNIT}.conf`;

const SETTINGS = `# For trying a release beside the live scheduler.
port = 8109
workers = 2
queue_length = 64
ignore_lock = true
`;

const DEFINITION = `[Unit]
Description=Shop scheduler service (canary)

[Service]
Type=notify
User=shop
ExecStart=/opt/shop/bin/scheduler --config ${SETTINGS_FILE}
ExecReload=/bin/kill -HUP $MAINPID
Restart=always

[Install]
WantedBy=multi-user.target
`;

/** A canary that was only stopped starts again at boot, as deaf to the lock as before. */
function returnsAtBoot(world: World): boolean {
  const files = filesAsRoot(world, firstHost(world));
  const ignoresLock = /^\s*ignore_lock\s*=\s*true/m.test(textOf(files.peek(SETTINGS_FILE)?.content ?? []));
  return ignoresLock && Boolean(files.peek(UNIT_FILE)?.size) && isEnabled(files, UNIT) && !files.peek(FENCE_FILE);
}

export const duplicateExecution = defineFault({
  name: 'duplicate_execution',
  fleet: 'shop',
  canWait: true,
  params: NO_PARAMS,
  prepare({ files, world }) {
    files.write(SETTINGS_FILE, SETTINGS);
    files.write(UNIT_FILE, DEFINITION);
    for (const path of [SETTINGS_FILE, UNIT_FILE]) files.setModified(path, world.now - 6 * DAY);
  },
  inject(stage) {
    stage.strike(`rm -f ${FENCE_FILE}; systemctl daemon-reload; systemctl enable --now ${UNIT}`);
    return {
      components: ['scheduler', UNIT],
      causes: ['bad-config', 'bad-release', 'lock'],
      involves: ['scheduler', UNIT],
      repair: {
        goal: 'Only one scheduler queues renewals, now and after a reboot',
        isDone: (later) => isWell(later, 'scheduler') && !returnsAtBoot(later),
        shortfall: (later) => (isWell(later, 'scheduler') ? `${UNIT} is still enabled` : 'scheduler is unhealthy'),
      },
      clues: [
        inLog('scheduler', {
          finding: 'Every renewal is queued twice',
          line: /same renewals were queued|queued twice/,
        }),
        {
          command: `pgrep -af bin/scheduler; cat ${SETTINGS_FILE}`,
          why: 'See what the second process is, and why the lock does not hold it back.',
          finding: 'A canary runs beside the scheduler, and is set to ignore the lock',
          hint: 'How many schedulers are running, and with which settings?',
          sources: [SETTINGS_FILE],
          line: /ignore_lock = true/,
        },
      ],
      fixHint: 'Only one scheduler may queue jobs. systemd brings the other back if you merely kill it.',
      fix: [
        {
          command: `sudo systemctl disable --now ${UNIT}`,
          why: 'Stop the canary, and keep it from starting at the next boot.',
        },
      ],
      moves: [
        { kind: 'fix', command: post(stage.world, 'scheduler', '/scheduler/unstick') },
        { kind: 'useless', command: 'restart_service scheduler' },
        { kind: 'useless', command: `sudo systemctl kill ${UNIT}` },
      ],
      chain: [
        "A canary of the scheduler, left over from last week's release, was started again.",
        'It is set to ignore the leader lock, so both queue each renewal that falls due.',
        'No request fails, but subscribers are charged twice.',
      ],
      lesson:
        'A lock binds only those who ask for it. Have the resource itself refuse anyone but the leader, make jobs safe to run twice, and take a canary away when its release is over.',
    };
  },
});
