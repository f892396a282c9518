import { DASHBOARD_PORT, dashboard } from '../../services/neighbours/dashboard.ts';
import { flagValue } from '../../services/service.ts';
import { splitQuoted } from '../../services/systemd/unit-file.ts';
import { settingOf, type Unit } from '../../world/units.ts';
import { firstHost, type World } from '../../world/world.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';
import { installProgram } from '../props/install.ts';
import { SYSTEM_LOGS, UNITS } from '../props/paths.ts';
import { noting, viaSudo, writing } from '../props/shell-text.ts';
import { COLLEAGUES, runningApp, unitAtBoot } from '../props/single-host.ts';

const unitFor = (tool: string): string => `[Unit]
Description=Trial of ${tool}, a dashboard

[Service]
User=deploy
ExecStart=/opt/${tool}/${tool}
Restart=always
RestartSec=5

[Install]
WantedBy=multi-user.target
`;

const portOf = (unit: Unit): number =>
  Number(flagValue(splitQuoted(settingOf(unit, 'ExecStart') ?? ''), '--port') ?? DASHBOARD_PORT);

export const portConflict = defineFault({
  name: 'port_conflict',
  fleet: 'single-host',
  params: NO_PARAMS,
  inject(stage) {
    const tool = stage.dice.pick(['chartboard', 'queryview', 'statpanel']);
    const colleague = stage.dice.pick(COLLEAGUES);
    const unitFile = `${UNITS}/${tool}.service`;
    installProgram(stage, `/opt/${tool}/${tool}`, dashboard.program);
    stage.sh(`${writing(unitFile, unitFor(tool))}; ${viaSudo(`systemctl enable --now ${tool}`)}
      ${noting(`${colleague}: trying ${tool}; it does not come up, will look later`)}; sleep 90
      ${noting('security updates: restarting the app')}
      ${viaSudo('systemctl stop app')}; sleep 8; ${viaSudo('systemctl start app')} || true`);
    const isAlone = (world: World): boolean => {
      const port = runningApp(world)?.daemon.config['server.port'];
      const loaded = firstHost(world).units.get(tool);
      const isTrying = loaded !== undefined && loaded.state !== 'inactive' && loaded.state !== 'failed';
      const rivals = [isTrying ? loaded : undefined, unitAtBoot(world, tool)];
      return port !== undefined && !rivals.some((unit) => unit && portOf(unit) === port);
    };
    const start = 'sudo systemctl restart app';
    return {
      components: [stage.host.name, 'app'],
      causes: ['bad-config'],
      involves: ['app', 'nginx'],
      repair: {
        goal: 'The app runs, and would come back after any restart',
        isDone: isAlone,
        shortfall: () => 'something else still wants its port',
      },
      clues: [
        {
          command: 'journalctl -u app -n 12',
          why: 'Something answers, but not like the shop. See how the app is.',
          finding: 'The app cannot listen on port 8080, which is in use',
          hint: 'Is it the app that answers? Ask systemd how the app is.',
          sources: ['units', ...SYSTEM_LOGS],
          line: /Address already in use/,
        },
        {
          command: 'sudo ss -ltnp | grep 8080',
          why: 'Find who has the port.',
          finding: `${tool} listens on port 8080`,
          hint: 'Who has that port?',
          sources: ['sockets', 'open-files', 'processes'],
          line: new RegExp(tool),
        },
        {
          command: `systemctl status $(pidof ${tool}) | head -n 4; systemctl cat ${tool}`,
          why: 'Before you kill a process, find what would start it again.',
          finding: 'It is a trial, enabled and set to restart for ever',
          hint: 'What started that process, and would it do so again?',
          sources: ['units', unitFile],
          line: new RegExp(`${tool}\\.service`),
        },
      ],
      fixHint: `Killing ${tool} only starts the race again. Take it out of the race, then start the app.`,
      fix: [
        { command: `sudo systemctl disable --now ${tool}`, why: 'Stop it now, and at the next boot too.' },
        { command: start, why: 'systemd had given up on the app.' },
      ],
      moves: [
        {
          kind: 'fix',
          command: `sudo sed -i 's/^ExecStart=.*/& --port 3000/' ${unitFile}; sudo systemctl daemon-reload; sudo systemctl restart ${tool}; ${start}`,
        },
        { kind: 'stopgap', command: `sudo systemctl stop ${tool}; ${start}` },
        { kind: 'useless', command: `sudo pkill ${tool}` },
        { kind: 'useless', command: `sudo sed -i 's/^port = 8080/port = 8081/' /etc/app.conf; ${start}` },
      ],
      chain: [
        `${colleague} installed ${tool}, which wants port 8080. It failed, and tried again every five seconds.`,
        'When the app was stopped for an update, it took the port.',
        "The app cannot start, and nginx passes customers to a tool that answers 503. The port's probe stays green.",
      ],
      lesson:
        'An open port does not prove that the right program is behind it. ss -ltnp names the process, and systemctl status PID names the unit that will bring it back. Stop and disable that unit: a kill only reruns the race, and moving your own port breaks its clients.',
    };
  },
});
