import { defineFault, NO_PARAMS } from '../fault.ts';
import { APP_LOG, SYSTEM_LOGS, UNITS } from '../props/paths.ts';
import { noting, overriding, RELOAD_AND_RESTART, viaSudo, writing } from '../props/shell-text.ts';
import { COLLEAGUES, runningApp } from '../props/single-host.ts';

const DROP_IN = `${UNITS}/app.service.d/15-fail-fast.conf`;

export const eagerWatchdog = defineFault({
  name: 'eager_watchdog',
  fleet: 'single-host',
  canWait: true,
  params: NO_PARAMS,
  inject(stage) {
    const { dice } = stage;
    const seconds = dice.pick([6, 8, 10]);
    const products = dice.between(160, 184) * 10;
    const colleague = dice.pick(COLLEAGUES);
    const text = `# The app is up in two seconds. If it is not, it hangs: kill it and try again.\n[Service]\nTimeoutStartSec=${seconds}\n`;
    stage.strike(`${writing(DROP_IN, text)}; touch -d '3 months ago' ${DROP_IN}; systemctl daemon-reload
      sed -i '/^\\[server]/a preload_products = ${products}' /etc/app.conf
      ${noting(`${colleague}: warm the catalogue at start, so that the first pages are fast`)}
      ${viaSudo('systemctl restart --no-block app')}`);
    return {
      components: ['app'],
      causes: ['bad-config', 'limit'],
      involves: ['app'],
      repair: {
        goal: 'The app starts and stays up',
        isDone: (world) => runningApp(world)?.daemon.state.listensAt === null,
      },
      clues: [
        {
          command: 'journalctl -u app -n 12',
          why: 'The app keeps restarting. See who ends it.',
          finding: `It does not crash: systemd ends it ${seconds} seconds into every start`,
          hint: 'Does the app die, or is it killed?',
          sources: ['units', ...SYSTEM_LOGS],
          line: /start operation timed out/,
        },
        {
          command: `tail -n 6 ${APP_LOG}`,
          why: 'Is it stuck, or only slow?',
          finding: `Each time it is still preloading ${products} products`,
          hint: 'What is the app doing when it is ended?',
          sources: [APP_LOG],
          line: /preloading/,
        },
        {
          command: 'systemctl cat app | tail -n 5',
          why: 'Find the deadline.',
          finding: 'A drop-in allows a start less time than the preload takes',
          hint: 'How long is a start allowed to take, and who says so?',
          sources: [DROP_IN, 'units'],
          line: /TimeoutStart/,
        },
      ],
      fixHint: 'The app would be fine if it were left to finish. Give it more time, or less to do.',
      fix: [
        {
          command: overriding('app', 'TimeoutStartSec=60'),
          why: 'Room for a slow start, and still an end to one that hangs.',
        },
        { command: RELOAD_AND_RESTART, why: 'This time it is left to finish.' },
      ],
      moves: [
        { kind: 'fix', command: "sudo sed -i '/^preload_products/d' /etc/app.conf; sudo systemctl restart app" },
        { kind: 'useless', command: 'sudo systemctl restart app' },
        { kind: 'useless', command: `${overriding('app', 'Restart=always')}; ${RELOAD_AND_RESTART}` },
      ],
      chain: [
        `Months ago, a start was limited to ${seconds} seconds.`,
        `${colleague} had the app preload its catalogue, which takes longer than that.`,
        'systemd kills it just before it is ready, and starts it again, for ever.',
      ],
      lesson:
        'A restart loop with an even beat and no error of its own is a supervisor at work. Compare the deadline with how long a healthy start takes, and lengthen it rather than remove it. Liveness probes in Kubernetes do the same to slow starters, which is what startup probes are for.',
    };
  },
});
