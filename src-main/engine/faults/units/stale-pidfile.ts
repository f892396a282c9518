import { z } from 'zod';
import { defineFault } from '../fault.ts';
import { SYSTEM_LOGS } from '../props/paths.ts';
import { noting, viaSudo } from '../props/shell-text.ts';
import { COLLEAGUES, runningApp } from '../props/single-host.ts';

const STATE = '/var/lib/app';
const PID_FILE = `${STATE}/app.pid`;

export const stalePidfile = defineFault({
  name: 'stale_pidfile',
  fleet: 'single-host',
  canWait: true,
  params: z.strictObject({ reusedBy: z.enum(['postgres', 'nginx']).default('postgres') }),
  inject(stage, { reusedBy }) {
    const colleague = stage.dice.pick(COLLEAGUES);
    const pid = `$(cat ${PID_FILE})`;
    stage.strike(`install -d -o app -g app ${STATE}; sed -i '/^\\[server]/a pid_file = ${PID_FILE}' /etc/app.conf
      echo '{"banner":"spring"}' > ${STATE}/layout.json
      systemctl show -P MainPID ${reusedBy} > ${PID_FILE}; chown -R app:app ${STATE}; touch -d '12 days ago' ${STATE}/*
      tar -C /var/lib -cf /var/backups/app-state.tar app; rm ${STATE}/*
      ${viaSudo('systemctl stop app')}; ${viaSudo('tar -C /var/lib -xf /var/backups/app-state.tar')}
      ${noting(`${colleague}: put the old shop layout back from a backup`)}
      ${viaSudo('systemctl start app')} || true`);
    const start = 'sudo systemctl restart app';
    return {
      components: ['app'],
      causes: ['lock'],
      involves: ['app'],
      repair: { goal: 'The app is running', isDone: (world) => runningApp(world) !== undefined },
      clues: [
        {
          command: 'journalctl -u app -n 12',
          why: 'The app is down. Read how its start failed.',
          finding: `The app takes itself to be running already, because of ${PID_FILE}`,
          hint: 'Why does the app not start?',
          sources: ['units', ...SYSTEM_LOGS],
          line: /already running/,
        },
        {
          command: `ls -l ${PID_FILE}; uptime -s`,
          why: 'A pid file is a claim, not a fact. See how old it is.',
          finding: 'The pid file is older than the last boot',
          hint: 'When was that file written?',
          sources: [`stat:${PID_FILE}`],
          line: /app\.pid/,
        },
        {
          command: `ps -fp ${pid}`,
          why: 'Never signal a process id before you have seen whose it is.',
          finding: `That id now belongs to ${reusedBy}`,
          hint: 'Is that process really the app?',
          sources: ['processes', '/proc/'],
          line: new RegExp(reusedBy),
        },
      ],
      fixHint: 'No copy of the app is running. The file is wrong, and the process that it names is innocent.',
      fix: [
        { command: `sudo rm ${PID_FILE}`, why: 'It names a process that is not the app.' },
        { command: start, why: 'systemd had given up on it.' },
      ],
      moves: [
        { kind: 'fix', command: `sudo sed -i '/^pid_file/d' /etc/app.conf; ${start}` },
        { kind: 'useless', command: start },
        { kind: 'useless', command: `sudo kill -9 ${pid}; ${start}` },
      ],
      chain: [
        `${colleague} restored ${STATE} from a backup, and with it a pid file from before the last boot.`,
        `Its number has since gone to ${reusedBy}.`,
        'The app sees a living process of that number, and refuses to start.',
      ],
      lesson:
        'Process ids are reused, so "already running" is only a claim. Check with ps whose the id is before you kill anything, then remove the file. Keep pid files in /run, which neither a reboot nor a backup preserves, or do without: systemd knows what it runs.',
    };
  },
});
