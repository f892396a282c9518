import { z } from 'zod';
import { enqueue, ledgerOf, QUEUE_DIRECTORY, QUEUE_LIMIT, waitingJobs } from '../../../services/shop/job-queue.ts';
import { firstHost } from '../../../world/world.ts';
import { defineFault, type Fault, type Move } from '../../fault.ts';
import type { Stage } from '../../stage.ts';
import { post, withCallers } from '../props.ts';

const Depth = z.strictObject({ depth: z.int().min(1).max(QUEUE_LIMIT) });
const CAUGHT_UP = 50;
/** From here the queue may reach, before anyone acts, the size at which the worker runs out of memory. */
const DANGEROUS_DEPTH = 750;

function backlog({ world }: Stage, depth: number, origin: string): Fault {
  const restart = {
    command: 'sudo systemctl start worker',
    why: 'If the flood has killed the worker, it can start now.',
  };
  const byRoute: Move = {
    kind: 'fix',
    command: `${post(world, 'worker', '/queue/drain?rate=40')}; sleep 40; queue resume`,
  };
  return {
    components: ['worker'],
    causes: ['overload'],
    involves: withCallers(world, 'worker'),
    repair: {
      goal: 'Every job that was accepted gets done',
      isDone: (later) => ledgerOf(firstHost(later)).outstanding.size < CAUGHT_UP,
    },
    clues: [
      {
        command: 'queue status',
        why: 'See how much work is waiting, and how old it is.',
        finding: 'Hundreds of jobs wait in the queue',
        hint: 'Orders are finished in the background. How much is waiting there?',
        sources: ['queue', 'http', QUEUE_DIRECTORY],
        line: /(depth:? +|^)([5-9]\d\d|1000)\b|\d{3} (jobs )?wait/m,
      },
      {
        command: 'config worker',
        why: 'See how much of it the worker takes at once, and how long it gives each job.',
        finding: 'The worker takes up to 1,000 jobs at once, and gives up on them after ten seconds',
        hint: 'The worker does 50 jobs a second. How many does it take at once, and how long may they run?',
        sources: ['/etc/shop/worker.conf', '/var/log/worker/error.log'],
        line: /prefetch|jobs in flight/,
      },
    ],
    precautions: [{ command: 'queue pause', why: 'Stop the backlog from reaching the worker all at once.' }],
    fixHint: 'Feed the jobs to the worker no faster than it can do them. They are orders, so none may be thrown away.',
    fix: [
      ...(depth >= DANGEROUS_DEPTH ? [restart] : []),
      { command: 'queue drain rate=40', why: 'Work the backlog off at a rate that the worker can bear.' },
      { command: 'queue resume', why: 'Go back to normal delivery.' },
    ],
    moves: [
      {
        kind: 'fix',
        command:
          "sudo sed -i 's/^prefetch = 1000/prefetch = 40/' /etc/shop/worker.conf; restart_service worker; queue resume; sleep 30",
      },
      ...(depth >= DANGEROUS_DEPTH ? [] : [byRoute]),
      { kind: 'useless', command: 'restart_service worker' },
      { kind: 'useless', command: 'queue drain all' },
      { kind: 'harmful', command: `rm -f ${QUEUE_DIRECTORY}/*` },
    ],
    chain: [
      origin,
      'The worker takes all that waits at once. Past 500 jobs they run out of time together, and all go back to the queue.',
      'Nothing gets done, the queue grows, and near 1,000 jobs the worker runs out of memory. Orders stay unconfirmed.',
    ],
    lesson:
      'A consumer with no limit on work in flight can be fully busy and finish nothing. A restart gives it the same backlog again. Limit what it takes, drain at a rate that it can bear, and never purge a queue that holds orders.',
  };
}

export const queueOverflow = defineFault({
  name: 'queue_overflow',
  fleet: 'shop',
  params: Depth,
  inject(stage, { depth }) {
    const { world, host } = stage;
    stage.traceSudo('deploy', '/opt/shop/bin/import-orders --from partner-export.csv');
    const process = stage.mainProcess('scheduler');
    enqueue({ world, host, process }, 'import_order', depth - waitingJobs(stage.files).size);
    return backlog(stage, depth, "An import put hundreds of a partner's orders in the queue in one go.");
  },
});

/** It breaks nothing. The page comes late, and by then an earlier fault has let the queue fill. */
export const jobBacklog = defineFault({
  name: 'job_backlog',
  fleet: 'shop',
  params: Depth,
  inject(stage, { depth }) {
    stage.passUntil(`${depth} jobs wait`, () => waitingJobs(stage.files).size >= depth);
    return backlog(stage, depth, 'While jobs could not be done, checkouts and renewals went on adding them.');
  },
});
