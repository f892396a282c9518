import { z } from 'zod';
import {
  DEAD_DIRECTORY,
  firstPoison,
  QUEUE_DIRECTORY,
  QUEUE_LIMIT,
  waitingJobs,
} from '../../../services/shop/job-queue.ts';
import { MINUTE, SECOND } from '../../../text/time.ts';
import { firstHost } from '../../../world/world.ts';
import { defineFault } from '../../fault.ts';
import type { Stage } from '../../stage.ts';
import { inLog, withCallers } from '../props.ts';

/** Gives the newest job a guest's name where a customer's number belongs. */
function spoilNewest(stage: Stage): string {
  const { files, dice } = stage;
  stage.passUntil('a job waits', () => waitingJobs(files).size > 0);
  const name = [...waitingJobs(files).keys()].at(-1) ?? '';
  const path = `${QUEUE_DIRECTORY}/${name}`;
  files.write(path, files.read(path).replace(/"customer":\d+/, `"customer":"guest-${dice.between(1000, 9999)}"`));
  return name;
}

export const poisonMessage = defineFault({
  name: 'poison_message',
  fleet: 'shop',
  params: z.strictObject({ count: z.int().min(1).max(3).default(1) }),
  inject(stage, { count }) {
    stage.sh("logger -t deploy 'frontend: trial of checkout for guests begins'; queue pause");
    const names = Array.from({ length: count }, () => {
      stage.passInDetail(4 * SECOND);
      return spoilNewest(stage);
    });
    stage.sh("queue resume; logger -t deploy 'frontend: trial of checkout for guests ends'");
    stage.pass(MINUTE);
    const [first = ''] = names;
    const findAll = `grep -l guest ${QUEUE_DIRECTORY}/*`;
    return {
      components: ['worker', 'frontend'],
      causes: ['bad-data'],
      involves: withCallers(stage.world, 'worker'),
      repair: {
        goal: 'No job holds up the queue',
        isDone: (world) => firstPoison(world, firstHost(world), QUEUE_LIMIT) === undefined,
      },
      clues: [
        inLog('worker', { finding: 'The worker tries one job again and again', line: /cannot decode/ }),
        {
          command: `cat ${QUEUE_DIRECTORY}/${first}; ${findAll}`,
          why: 'Read the job before you move it, and see whether more like it wait behind.',
          finding: "It is a guest's order, with no customer number",
          hint: 'What is different about that job? Each one is a file.',
          sources: [`${QUEUE_DIRECTORY}/`],
          line: /guest-\d+/,
        },
      ],
      fixHint: 'Set aside what cannot be done, without losing it: each job is a real order.',
      fix: [
        {
          command: `sudo mv $(${findAll}) ${DEAD_DIRECTORY}/`,
          why: 'Among the dead letters they block nothing, and can be done once the worker understands them.',
        },
        { command: 'queue drain rate=40', why: 'Work off what has piled up at a rate that the worker can bear.' },
      ],
      moves: [
        { kind: 'fix', command: 'config worker max_attempts=3; restart_service worker; sleep 20' },
        { kind: 'useless', command: 'restart_service worker' },
        { kind: 'useless', command: 'config worker workers=64; restart_service worker' },
        { kind: 'harmful', command: `sudo rm ${QUEUE_DIRECTORY}/${first}` },
        { kind: 'harmful', command: `sudo rm -f ${QUEUE_DIRECTORY}/*` },
      ],
      chain: [
        "A short trial let guests check out. A guest's job has a name where the worker expects a number.",
        'The worker does jobs in order, and retries a failed one for ever.',
        'So every later order waits behind that job, though nothing is busy.',
      ],
      lesson:
        'When the oldest message grows older while the consumer idles, look at that message. Restarts and more consumers only meet it again. Retry what may pass next time, send the rest to a dead-letter queue after a few tries, and never purge: the messages behind it are good, and it is someone’s order too.',
    };
  },
});
