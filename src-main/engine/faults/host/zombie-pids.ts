import { CHANGE_LOG } from '../../world/change-log.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';
import { APP_CONFIG, UNITS } from '../props/paths.ts';
import { configuring, noting, writing } from '../props/shell-text.ts';
import { appComplains, COLLEAGUES, runningApp } from '../props/single-host.ts';

export const zombiePids = defineFault({
  name: 'zombie_pids',
  fleet: 'single-host',
  params: NO_PARAMS,
  inject(stage) {
    const { world, dice } = stage;
    const limit = dice.pick([48, 64, 80]);
    const colleague = dice.pick(COLLEAGUES);
    const dropIn = `${UNITS}/app.service.d/20-tasks.conf`;
    stage.sh(`${writing(dropIn, `# So that a fork bomb cannot take the host.\n[Service]\nTasksMax=${limit}\n`)}
      touch -d '4 months ago' ${dropIn}
      ${configuring('[receipts]\n# inline: wait for the renderer. detached: start it and carry on.\nrenderer = detached')}
      ${noting(`${colleague}: checkout no longer waits for receipts`)}
      systemctl daemon-reload; systemctl restart app`);
    stage.passUntil('the app cannot fork', () => runningApp(world)?.daemon.state.cannotFork ?? false);
    const restart = 'sudo systemctl restart app';
    return {
      components: ['app'],
      causes: ['limit', 'bad-config'],
      involves: ['app'],
      repair: {
        goal: 'The number of processes is steady',
        isDone: (later) => runningApp(later)?.daemon.config['receipts.renderer'] === 'inline',
        shortfall: () => 'it grows every few seconds',
      },
      clues: [
        appComplains('The app cannot start a process', /spawn .*Resource temporarily unavailable/),
        {
          command: 'systemctl status app | head -n 12',
          why: 'That error from fork means a limit on processes.',
          finding: `The app's unit has all of its ${limit} tasks in use`,
          hint: 'Memory is fine. What else does a new process need room in?',
          sources: ['units'],
          line: new RegExp(`limit: ${limit}|TasksMax=${limit}`),
        },
        {
          command: 'ps -u app -o pid,ppid,stat,etime,cmd | head -n 6',
          why: 'See what those tasks are, and whose.',
          finding: 'They are zombies: children that have exited, and that the app never waited for',
          hint: 'What are all those tasks, and what state are they in?',
          sources: ['processes'],
          line: /<defunct>| Z /,
        },
        {
          command: `tail -n 2 ${CHANGE_LOG}; tail -n 3 /etc/app.conf`,
          why: 'The fault is in the parent. Ask what changed in it.',
          finding: `${colleague} told the app not to wait for its renderers`,
          hint: 'Why has the parent stopped waiting for its children?',
          sources: [APP_CONFIG],
          line: /renderer = detached/,
        },
      ],
      fixHint: 'A zombie is dead already, and goes when its parent does. See that the next parent waits.',
      fix: [
        { command: "sudo sed -i 's/^renderer = .*/renderer = inline/' /etc/app.conf", why: 'Undo the change.' },
        { command: restart, why: 'init adopts the zombies and reaps them.' },
      ],
      moves: [
        { kind: 'fix', command: `sudo sed -i '/^renderer/d' /etc/app.conf && ${restart}` },
        { kind: 'stopgap', command: restart },
        { kind: 'stopgap', command: 'sudo systemctl set-property app TasksMax=200' },
        { kind: 'useless', command: 'sudo pkill -9 render-receipt' },
      ],
      chain: [
        `${colleague} set the app to start receipt renderers and not wait for them.`,
        `Each one that exits stays a zombie, until the unit's ${limit} tasks are used up.`,
        'fork fails, and with it every checkout.',
      ],
      lesson:
        'A zombie uses no memory or CPU, only a process id, and no signal can end it. Look at its parent: restarting that clears them, and only a parent that waits keeps them away. "Resource temporarily unavailable" from fork means TasksMax, the limit on processes or pid_max.',
    };
  },
});
