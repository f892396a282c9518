import { LOCK_FILE } from '../../../services/shop/roles/scheduler.ts';
import { SECOND } from '../../../text/time.ts';
import { defineFault, NO_PARAMS } from '../../fault.ts';
import { SYSTEM_LOGS } from '../../props/paths.ts';
import { inLog, passesItsCheck, post, withCallers } from '../props.ts';

export const schedulerStuck = defineFault({
  name: 'scheduler_stuck',
  fleet: 'shop',
  canWait: true,
  params: NO_PARAMS,
  inject(stage) {
    const { world } = stage;
    stage.strike('systemctl kill --signal=KILL scheduler; sleep 1; systemctl restart scheduler');
    // An order is late only after a minute.
    if (!stage.waitsFor) stage.pass(10 * SECOND);
    return {
      components: ['scheduler'],
      causes: ['lock', 'hung'],
      involves: withCallers(world, 'scheduler'),
      repair: passesItsCheck('scheduler'),
      clues: [
        {
          ...inLog('scheduler', {
            finding: 'The scheduler waits for a lock that names another process',
            line: /names pid \d+/,
          }),
          hint: 'The worker can run no job without a lease. What does the service that gives them say?',
        },
        {
          command: `ps -p "$(cat ${LOCK_FILE})" || journalctl -u scheduler -n 8`,
          why: 'Before you break a lock, make sure that its holder is gone.',
          finding: 'That process was killed, and had no chance to give the lock up',
          hint: 'Is the holder of the lock alive? What became of the scheduler before this one?',
          sources: ['units', ...SYSTEM_LOGS],
          line: /scheduler\.service: Main process exited, code=killed/,
        },
      ],
      fixHint: 'The holder of the lock is dead, so it is safe to take the lock away.',
      fix: [
        { command: post(world, 'scheduler', '/scheduler/unstick'), why: 'Have the living scheduler take the lock.' },
      ],
      moves: [
        { kind: 'fix', command: `sudo rm ${LOCK_FILE}` },
        { kind: 'useless', command: 'restart_service scheduler' },
        { kind: 'useless', command: 'restart_service worker' },
      ],
      chain: [
        'The scheduler was killed with SIGKILL and started again. Its lock file stayed behind.',
        'The new process takes the file for a living leader, and leases no jobs.',
        'The worker can finish nothing, and after a minute customers are told that their orders are stuck.',
      ],
      lesson:
        'A lock that is only a file outlives its holder. Use one that the kernel releases, or a lease that runs out. Before you remove one by hand, prove that the holder is dead, or you will have two leaders.',
    };
  },
});
