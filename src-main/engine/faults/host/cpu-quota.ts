import { CHANGE_LOG } from '../../world/change-log.ts';
import { cpuQuotaOf } from '../../world/control-groups.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';
import { APP_LOG, UNITS } from '../props/paths.ts';
import { noting, writing } from '../props/shell-text.ts';
import { unitAtBoot } from '../props/single-host.ts';

const DROP_IN = `${UNITS}/app.service.d/40-rightsizing.conf`;
/** The app needs about this many cores on an ordinary morning. */
const NEEDED_CORES = 0.4;

export const cpuQuota = defineFault({
  name: 'cpu_quota',
  fleet: 'single-host',
  canWait: true,
  params: NO_PARAMS,
  inject(stage) {
    const percent = stage.dice.between(16, 22);
    const text = `# Written by the right-sizing job: twice the mean use, which is ${percent / 2}% in the host's graph.\n[Service]\nCPUQuota=${percent}%\n`;
    stage.strike(
      `${writing(DROP_IN, text)}; systemctl daemon-reload; ${noting('rightsizing: applied 1 recommendation')}`,
    );
    return {
      components: ['app'],
      causes: ['limit', 'bad-config'],
      involves: ['app'],
      repair: {
        goal: 'The app gets the processor time that it needs',
        isDone: (world) => cpuQuotaOf(unitAtBoot(world, 'app')) >= NEEDED_CORES,
        shortfall: () => 'it would be starved after a reboot',
      },
      clues: [
        {
          command: `tail -n 4 ${APP_LOG}; uptime`,
          why: 'See how it fails, and whether the host is busy.',
          finding: "The app's queue is full, while the host is nearly idle",
          hint: 'The app cannot keep up. Is the host short of anything?',
          sources: [APP_LOG],
          line: /accept queue is full|busy_workers|\d{4}ms/,
        },
        {
          command: 'systemd-cgtop; sleep 4; systemd-cgtop | grep app',
          why: 'Real load wobbles. A flat line is a ceiling.',
          finding: `The app uses exactly ${percent}% of one core, never more`,
          hint: "Look at the app's CPU use twice. Does real load look like that?",
          sources: ['processes'],
          line: new RegExp(`app.* ${percent}\\.0 | ${percent}\\.0 .*app`),
        },
        {
          command: `systemctl cat app | tail -n 5; tail -n 2 ${CHANGE_LOG}`,
          why: 'Control groups are set in the unit and its drop-ins.',
          finding: `A drop-in sets CPUQuota=${percent}%`,
          hint: 'What can hold a service back while cores stand idle?',
          sources: [DROP_IN, 'units'],
          line: /CPUQuota/,
        },
      ],
      fixHint: 'A quota counts in percent of one core. It can be changed while the service runs.',
      fix: [
        {
          command: 'sudo systemctl set-property app CPUQuota=300%',
          why: 'Three of the four cores. It applies at once, with no restart, and lasts.',
        },
      ],
      moves: [
        { kind: 'fix', command: `sudo rm ${DROP_IN} && sudo systemctl daemon-reload` },
        {
          kind: 'useless',
          command: "sudo sed -i 's/^workers.*/workers = 64/' /etc/app.conf && sudo systemctl restart app",
        },
        { kind: 'useless', command: 'sudo renice -n -10 -p $(systemctl show -P MainPID app)' },
      ],
      chain: [
        `A right-sizing job took a share of the whole host for a share of one core, and set CPUQuota=${percent}%.`,
        'The kernel throttles the app once it has used that, however idle the host is.',
        'Requests queue for seconds, and the rest are turned away.',
      ],
      lesson:
        'A slow service on an idle host is being throttled or is waiting. CPU use that is flat at one figure points to a quota; nr_throttled in its cpu.stat under /sys/fs/cgroup proves it. CPUQuota=100% is one core, not the machine. More workers or a better nice value only share out the same allowance.',
    };
  },
});
