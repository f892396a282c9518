import { z } from 'zod';
import { hex32 } from '../../world/chance.ts';
import { logKernel } from '../../world/journal.ts';
import { sendSignal } from '../../world/processes.ts';
import { defineFault } from '../fault.ts';
import { APP_LOG, SYSTEM_LOGS } from '../props/paths.ts';
import { callersOf, isUp } from '../signs.ts';
import { type Stage, sudoTrace } from '../stage.ts';

const WAYS = {
  segfault: 'crashed with a segmentation fault',
  killed: 'was killed with SIGKILL by a clean-up script that had the wrong process id',
  stopped: 'was stopped for maintenance and never started again',
};

function takeDown(stage: Stage, service: string, how: keyof typeof WAYS): void {
  const { world, host, dice } = stage;
  const { pid, name } = stage.mainProcess(service);
  if (how === 'segfault') {
    const place = `ip 000055${dice.hex(10)} sp 00007ffd${hex32(dice.between(0, 0x7fff_ffff))}`;
    logKernel(world, host, 'info', `${name}[${pid}]: segfault at 18 ${place} error 4 in ${name}`);
    sendSignal(host, pid, 'SEGV');
  } else if (how === 'killed') {
    stage.traceSudo('deploy', `/usr/bin/kill -9 ${pid}`);
    sendSignal(host, pid, 'KILL');
  } else {
    stage.traceSudo('deploy', `/usr/bin/systemctl stop ${service}`);
    stage.sh(`systemctl stop ${service}`);
  }
}

/** The process that it will hit may not have started yet, so systemd is asked to find it. */
function takingDownLater(service: string, how: keyof typeof WAYS): string {
  const command =
    how === 'stopped'
      ? `systemctl stop ${service}`
      : `systemctl kill --signal=${how === 'killed' ? 'KILL' : 'SEGV'} ${service}`;
  return how === 'segfault' ? command : `${sudoTrace('deploy', `/usr/bin/${command}`)}; ${command}`;
}

export const serviceDown = defineFault({
  name: 'service_down',
  fleet: 'single-host',
  canWait: true,
  params: z.strictObject({ service: z.enum(['nginx', 'postgres']), how: z.enum(['segfault', 'killed', 'stopped']) }),
  inject(stage, { service, how }) {
    const port = stage.world.fleet.services.get(service)?.port;
    const callers = callersOf(stage.world, service);
    if (stage.waitsFor) stage.strike(takingDownLater(service, how));
    else takeDown(stage, service, how);
    stage.passInDetail(0);
    const isDatabase = service === 'postgres';
    return {
      components: [service],
      causes: how === 'stopped' ? ['stopped'] : ['crashed'],
      involves: [service, ...callers],
      repair: {
        goal: 'The service that was down is running',
        isDone: (world) => isUp(world, service),
      },
      clues: [
        {
          command: isDatabase ? `tail -n 10 ${APP_LOG}` : 'curl -sS http://localhost/',
          why: isDatabase
            ? 'The app answers customers, so its log says what it is missing.'
            : 'Ask for what a customer asks for.',
          finding: `Connections to port ${port} are refused, so nothing is listening there`,
          hint: isDatabase
            ? 'Start where the errors are made: what does the app itself complain of?'
            : 'See the failure for yourself, as a customer would.',
          sources: [APP_LOG, 'http', 'database'],
          line: new RegExp(`port ${port}\\b.*(Connection refused|Couldn't connect)`),
        },
        {
          command: `systemctl status ${service}`,
          why: 'systemd knows whether the service runs, and how it ended.',
          finding: `systemd shows that ${service} is not running, and why`,
          hint: `Which service should be listening on port ${port}? Ask systemd how it is.`,
          sources: ['units', ...SYSTEM_LOGS],
          line: new RegExp(
            `${service}\\.service(: Main process exited|: Deactivated| +loaded +(failed|inactive))|[×○] ${service}\\.service`,
          ),
        },
      ],
      fixHint: `${service} is down and nothing will start it for you.`,
      fix: [{ command: `sudo systemctl start ${service}`, why: 'Its files are intact, so it only needs starting.' }],
      moves: [
        { kind: 'fix', command: `sudo service ${service} restart` },
        { kind: 'useless', command: 'sudo systemctl restart app' },
        ...(isDatabase
          ? [{ kind: 'harmful', command: "sudo sh -c 'rm /var/lib/postgresql/15/main/pg_wal/*'" } as const]
          : []),
      ],
      chain: [
        `${service} ${WAYS[how]}.`,
        how === 'stopped'
          ? 'systemd leaves a stopped unit stopped.'
          : 'Its unit has no Restart= policy, so systemd left it down.',
        `Nothing listens on port ${port}.`,
        isDatabase
          ? 'The app answers 500 to every request that needs the database.'
          : 'Every customer connection is refused.',
      ],
      lesson: isDatabase
        ? 'The service that returns the errors is often only the messenger. Read what it complains of, follow that one hop down, and read how the dependency ended before you start it. Afterwards, ask why nothing restarted it.'
        : '"Connection refused" means that the host is up and nothing listens on that port. Reproduce the failure, ask systemd, fix it, and tell people at the start and at the end.',
    };
  },
});
