import { CONTROL_FILE, controlOf, QUEUE_DIRECTORY } from '../../../services/shop/job-queue.ts';
import { MINUTE } from '../../../text/time.ts';
import { filesAsRoot } from '../../../world/files/files.ts';
import { firstHost } from '../../../world/world.ts';
import { defineFault, NO_PARAMS } from '../../fault.ts';
import { SYSTEM_LOGS } from '../../props/paths.ts';
import { withCallers } from '../props.ts';

export const queuePause = defineFault({
  name: 'queue_pause',
  fleet: 'shop',
  canWait: true,
  params: NO_PARAMS,
  inject(stage) {
    stage.strike(
      "queue pause; logger -t deploy 'holding jobs for the schema check'; logger -t deploy 'schema check passed'",
    );
    if (!stage.waitsFor) stage.pass(MINUTE);
    return {
      components: ['worker'],
      causes: ['stopped', 'bad-config'],
      involves: withCallers(stage.world, 'worker'),
      repair: {
        goal: 'Jobs reach the worker as they come',
        isDone: (later) => !controlOf(filesAsRoot(later, firstHost(later))).paused,
      },
      clues: [
        {
          command: 'queue status',
          why: 'Orders are finished in the background. See whether that work is moving.',
          finding: 'Delivery from the queue is paused',
          hint: 'The worker is idle while orders wait. Are jobs reaching it?',
          sources: ['queue', 'http', CONTROL_FILE],
          line: /delivery: paused|queue is paused|paused = true/,
        },
        {
          command: 'journalctl -t deploy -n 5',
          why: 'Before you undo what someone did on purpose, find out why they did it.',
          finding: 'It was paused for a schema check, which has long been over',
          hint: 'Someone paused it for a reason. Does the system log say whether that reason still holds?',
          sources: SYSTEM_LOGS,
          line: /schema check/,
        },
      ],
      fixHint: 'The reason for the pause is over. Look at how much has piled up, and then let the jobs through.',
      fix: [
        { command: 'queue drain rate=40', why: 'Work off what has piled up at a rate that the worker can bear.' },
        { command: 'queue resume', why: 'Go back to normal delivery.' },
      ],
      moves: [
        { kind: 'fix', command: 'queue resume' },
        { kind: 'useless', command: 'queue drain' },
        { kind: 'useless', command: 'restart_service worker' },
        { kind: 'harmful', command: `rm -f ${QUEUE_DIRECTORY}/*` },
      ],
      chain: [
        'A colleague paused the job queue for a schema check, and forgot to resume it.',
        'Checkout goes on adding jobs, and the worker is handed none.',
        'After a minute, customers are told that their orders are stuck.',
      ],
      lesson:
        'A growing queue with an idle consumer is not a lack of capacity. Give every manual pause an owner and an expiry, and alert on the age of the oldest job.',
    };
  },
});
