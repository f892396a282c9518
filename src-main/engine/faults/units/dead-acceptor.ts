import { app, loseAcceptor } from '../../services/app/app.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';
import { APP_LOG, ERROR_LOG, SYSTEM_LOGS } from '../props/paths.ts';
import { isUp } from '../signs.ts';

const REASONS = [
  'Software caused connection abort (os error 103)',
  'No buffer space available (os error 105)',
  'Protocol error (os error 71)',
];

export const deadAcceptor = defineFault({
  name: 'dead_acceptor',
  fleet: 'single-host',
  params: NO_PARAMS,
  inject(stage) {
    const server = stage.running(app);
    const port = server.daemon.config['server.port'];
    loseAcceptor(server, stage.dice.pick(REASONS));
    return {
      components: ['app'],
      causes: ['hung', 'crashed'],
      involves: ['app'],
      repair: {
        goal: 'The app accepts connections',
        isDone: (world) => isUp(world, 'app'),
      },
      clues: [
        {
          command: 'tail -n 3 /var/log/nginx/error.log',
          why: 'nginx says why it answers 502.',
          finding: `nginx's connections to port ${port} are refused, not dropped, so this is no firewall`,
          hint: 'A 502 comes from the proxy. Its error log says what went wrong behind it.',
          sources: [ERROR_LOG, 'http'],
          line: new RegExp(`Connection refused.*:${port}|port ${port}.*Couldn't connect`),
        },
        {
          command: 'sudo ss -ltnp',
          why: 'See what is really listening.',
          finding: `The list of listening sockets has no port ${port}`,
          hint: 'A process that runs is not always a process that listens. Compare the two.',
          sources: ['sockets'],
          line: /:(80|5432|6379)\b/,
        },
        {
          command: 'systemctl status app',
          why: 'systemd still calls it active, but its last words tell more.',
          finding: 'The thread that accepts connections died, and the process lived on',
          hint: 'What was the last thing that the app said before it went quiet?',
          sources: [APP_LOG, ...SYSTEM_LOGS],
          line: /'acceptor' panicked/,
        },
      ],
      fixHint: 'The process will never open its port again by itself, and systemd sees no reason to replace it.',
      fix: [{ command: 'sudo systemctl restart app', why: 'A new process opens the port again.' }],
      moves: [
        { kind: 'fix', command: 'sudo pkill -KILL -u app' },
        { kind: 'useless', command: 'sudo systemctl start app' },
        { kind: 'useless', command: 'sudo systemctl restart nginx' },
        { kind: 'harmful', command: 'sudo iptables -P INPUT ACCEPT; sudo iptables -F' },
      ],
      chain: [
        "An error from accept() killed the app's acceptor thread, and its socket closed.",
        'The rest of the process lived on, so systemd still reports it active.',
        `Connections to port ${port} are refused.`,
        'nginx answers 502 to every customer.',
      ],
      lesson:
        '"Active (running)" says only that a process exists. A refusal comes at once and means that nothing listens; a firewall that drops gives a time-out. Check the socket before you touch the firewall, and monitor the port, not the process.',
    };
  },
});
