import { z } from 'zod';
import { defineFault } from '../../fault.ts';
import { SYSTEM_LOGS } from '../../props/paths.ts';
import { isUp } from '../../signs.ts';
import { inStatus, post, ShopService, withCallers } from '../props.ts';

export const processCrash = defineFault({
  name: 'process_crash',
  fleet: 'shop',
  canWait: true,
  params: z.strictObject({ target: ShopService }),
  inject(stage, { target }) {
    const { world, dice } = stage;
    const signal = dice.pick(['SEGV', 'ABRT', 'BUS']);
    stage.strike(`systemctl kill --signal=${signal} ${target}`);
    const leavesLock = target === 'scheduler';
    const unstick = { command: post(world, 'scheduler', '/scheduler/unstick'), why: 'It died holding its lock.' };
    return {
      components: [target],
      causes: ['crashed'],
      involves: withCallers(world, target),
      repair: {
        goal: 'The service that was down is running',
        isDone: (later) => isUp(later, target),
        shortfall: () => `${target} is down`,
      },
      clues: [
        inStatus(target, {
          finding: `Nothing listens on the port of ${target}`,
          line: new RegExp(`^${target} .*crashed|${target} at \\S+ connection refused`, 'm'),
        }),
        {
          command: `systemctl status ${target}`,
          why: 'systemd knows how it ended.',
          finding: `${target} died of SIG${signal}, and nothing restarts it`,
          hint: `${target} refuses connections. Ask systemd what became of it.`,
          sources: ['units', ...SYSTEM_LOGS],
          line: new RegExp(`${target}\\.service: Main process exited|× ${target}\\.service`),
        },
      ],
      fixHint: `${target} is down and nothing will start it for you. What depends on it recovers by itself.`,
      fix: [
        { command: `restart_service ${target}`, why: 'Its files are intact, so it only needs starting.' },
        ...(leavesLock ? [unstick] : []),
      ],
      moves: [
        {
          kind: 'useless',
          command: `restart_service ${withCallers(world, target)[1] ?? (target === 'loadbalancer' ? 'gateway' : 'loadbalancer')}`,
        },
      ],
      chain: [
        `${target} crashed with SIG${signal}.`,
        'Its unit has no Restart= policy, so systemd left it down.',
        'Whatever calls it has its connections refused, and passes the failure on.',
      ],
      lesson:
        'Of many red services, look for the one whose own dependencies are green. Restarting its callers cures nothing and drops the requests that they were still serving.',
    };
  },
});
