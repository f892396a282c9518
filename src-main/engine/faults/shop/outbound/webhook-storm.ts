import { outboxOf } from '../../../services/shop/roles/notification.ts';
import { firstHost, type World } from '../../../world/world.ts';
import { defineFault, type Fault, NO_PARAMS } from '../../fault.ts';
import { inLog, post } from '../props.ts';

const CAUGHT_UP = 50;
/** More than the workers can deliver within one time-out. */
const TOO_MANY = 520;

function storm(world: World, origin: string): Fault {
  return {
    components: ['notification'],
    causes: ['overload'],
    involves: ['notification'],
    repair: {
      goal: 'Partners get every webhook that they are owed',
      isDone: (later) => outboxOf(firstHost(later)).pending < CAUGHT_UP,
    },
    clues: [
      {
        ...inLog('notification', {
          finding: 'Hundreds of webhooks are pending, and none gets through',
          line: /\d{3} webhooks are pending/,
        }),
        command: 'grep webhooks /var/log/notification/error.log | tail -n 4',
      },
      {
        command: 'config notification',
        why: 'See how many it tries at once, and how long it gives them.',
        finding: 'It tries all of them at once on 32 workers, and gives up after four seconds',
        hint: 'A delivery takes a worker a quarter of a second. How many are tried at once, and how long may they take?',
        sources: ['/etc/shop/notification.conf'],
        line: /webhook_concurrency/,
      },
    ],
    fixHint: 'The attempts are the load. Have notification try only as many at a time as it can finish.',
    fix: [
      {
        command: `${post(world, 'notification', '/webhooks/drain')}; sleep 10`,
        why: 'Deliver them at a pace that leaves workers free.',
      },
    ],
    moves: [
      { kind: 'fix', command: 'config notification webhook_concurrency=16' },
      { kind: 'fix', command: 'config notification webhook_timeout_ms=30000' },
      { kind: 'useless', command: 'restart_service notification' },
      { kind: 'useless', command: post(world, 'notification', '/webhooks/drain?rate=5000') },
    ],
    chain: [
      origin,
      'notification tries all pending webhooks together. Past 512 they run out of time together, and start again at once.',
      "The attempts take every worker and deliver nothing, so the outbox only grows and customers' notifications fail.",
    ],
    lesson:
      'Retries with no back-off and no cap turn a backlog into an outage that outlives its cause. The outbox survives a restart, and so does the storm. Bound the work in flight, and back off with jitter.',
  };
}

export const webhookStorm = defineFault({
  name: 'webhook_storm',
  fleet: 'shop',
  canWait: true,
  params: NO_PARAMS,
  inject(stage) {
    stage.strike(post(stage.world, 'notification', `/webhooks/replay?events=${stage.dice.between(60, 80) * 10}`));
    return storm(stage.world, 'A partner had missed some events, and hundreds were replayed for it in one go.');
  },
});

/** It breaks nothing. The page comes late, and by then an earlier fault has let the outbox grow. */
export const webhookBacklog = defineFault({
  name: 'webhook_backlog',
  fleet: 'shop',
  params: NO_PARAMS,
  inject(stage) {
    stage.passUntil(`${TOO_MANY} webhooks are pending`, () => outboxOf(stage.host).pending >= TOO_MANY);
    return storm(stage.world, 'While no webhook could be delivered, one more was added each second.');
  },
});
