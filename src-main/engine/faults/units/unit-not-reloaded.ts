import { z } from 'zod';
import { differsFromDisk } from '../../services/drift.ts';
import { defineFault } from '../fault.ts';
import { SYSTEM_LOGS, UNITS } from '../props/paths.ts';
import { noting, RELOAD_AND_RESTART, viaSudo, writing } from '../props/shell-text.ts';
import { COLLEAGUES, runningApp } from '../props/single-host.ts';

const DROP_IN = `${UNITS}/app.service.d/30-paths.conf`;

const MOVES = {
  environment: {
    key: 'EnvironmentFile',
    property: 'EnvironmentFiles',
    from: '/etc/default/app',
    to: '/etc/app.env',
    making: writing('/etc/default/app', 'TZ=UTC\n'),
    complaint: /Failed to load environment files/,
  },
  directory: {
    key: 'WorkingDirectory',
    property: 'WorkingDirectory',
    from: '/opt/app/work',
    to: '/var/lib/app-work',
    making: 'install -d -o app /opt/app/work',
    complaint: /CHDIR/,
  },
};

export const unitNotReloaded = defineFault({
  name: 'unit_not_reloaded',
  fleet: 'single-host',
  canWait: true,
  params: z.strictObject({ moved: z.enum(['environment', 'directory']).default('environment') }),
  inject(stage, { moved }) {
    const { key, property, from, to, making, complaint } = MOVES[moved];
    const colleague = stage.dice.pick(COLLEAGUES);
    stage.strike(`${making}; ${writing(DROP_IN, `[Service]\n${key}=${from}\n`)}; systemctl daemon-reload
      ${viaSudo(`mv ${from} ${to}`)}; ${viaSudo(`sed -i s,${from},${to}, ${DROP_IN}`)}
      ${noting(`${colleague}: tidied the app's paths, unit updated to match`)}
      ${viaSudo('systemctl restart app')} || true`);
    return {
      components: ['app'],
      causes: ['bad-config', 'missing-file'],
      involves: ['app'],
      repair: {
        goal: 'The app runs as its files on disk say',
        isDone(world) {
          const running = runningApp(world);
          return running !== undefined && !differsFromDisk(running);
        },
      },
      clues: [
        {
          command: 'journalctl -u app -n 12',
          why: 'The app is down. Read how its start failed.',
          finding: 'systemd cannot find a path that the unit names, so the app never runs',
          hint: 'Why does the app not start?',
          sources: ['units', ...SYSTEM_LOGS],
          line: complaint,
        },
        {
          command: `systemctl cat app | tail -n 3; ls -ld ${to}`,
          why: 'Check the path in the unit.',
          finding: `The unit on disk names ${to}, which exists`,
          hint: 'Which path does the unit name, and is it there?',
          sources: [DROP_IN],
          line: new RegExp(`${key}=${to}`),
        },
        {
          command: `systemctl show -p ${property} -p NeedDaemonReload app`,
          why: 'cat prints the files. show prints what systemd has loaded.',
          finding: `systemd still has the old unit, with ${from}`,
          hint: 'The files are right. Are they what systemd is using? Read its warnings.',
          sources: ['units'],
          line: new RegExp(`NeedDaemonReload=yes|${property}=${from}|changed on disk`),
        },
      ],
      fixHint: 'systemd reads unit files only when it is told to.',
      fix: [
        { command: RELOAD_AND_RESTART, why: 'Reloading systemd restarts nothing, so the app must be started too.' },
      ],
      moves: [
        { kind: 'fix', command: 'sudo systemctl daemon-reexec; sudo systemctl start app' },
        { kind: 'stopgap', command: `sudo ln -s ${to} ${from}; sudo systemctl restart app` },
        { kind: 'useless', command: 'sudo systemctl restart app' },
        { kind: 'useless', command: 'sudo systemctl daemon-reload' },
      ],
      chain: [
        `${colleague} moved ${from} and changed the unit to match, but did not reload systemd.`,
        'The restart used the unit as it was loaded, with a path that is gone.',
        'Nothing listens behind nginx.',
      ],
      lesson:
        'What is on disk is not what is loaded. systemctl cat shows the first and systemctl show the second, and the warning about daemon-reload is worth reading. Make the reload part of whatever changes a unit, or the next restart, perhaps weeks later, finds out.',
    };
  },
});
