import { SECOND } from '../../../text/time.ts';
import { defineFault, NO_PARAMS } from '../../fault.ts';
import { inStatus, passesItsCheck, withCallers } from '../props.ts';

const SPIKE_MS = 30 * SECOND;

export const retryStorm = defineFault({
  name: 'retry_storm',
  fleet: 'shop',
  params: NO_PARAMS,
  prepare(stage) {
    stage.traceSudo('deploy', '/usr/bin/config frontend retries=6');
    stage.sh('config frontend retries=6');
  },
  inject(stage) {
    const { world } = stage;
    world.surge = { times: 4, until: world.now + SPIKE_MS };
    stage.passInDetail(SPIKE_MS);
    return {
      components: ['auth', 'frontend'],
      causes: ['overload', 'bad-config'],
      involves: withCallers(world, 'auth'),
      repair: passesItsCheck('auth'),
      clues: [
        inStatus('auth', {
          finding: 'auth is overloaded, and its callers time out',
          line: /^auth .*overloaded|auth at \S+ timed out/m,
        }),
        {
          command: 'incident status',
          why: 'Compare what customers send with what auth receives.',
          finding: 'Customer traffic is back to normal, yet auth gets several times its usual load',
          hint: 'Is it really customers who keep auth busy? Compare their rate with its own.',
          sources: ['panels'],
          line: /^auth +degraded/m,
        },
        {
          command: 'config frontend',
          why: 'See how its biggest caller behaves when an answer is late.',
          finding: 'frontend tries each failed call six more times',
          hint: 'What do the callers of auth do when it is slow?',
          sources: ['/etc/shop/frontend.conf'],
          line: /retries = 6/,
        },
      ],
      fixHint:
        'Most of what auth does is for callers who have already given up. Take load off it until its queue is empty.',
      fix: [
        { command: 'config frontend retries=1; sleep 10', why: 'Cap the retries, and the queue drains by itself.' },
      ],
      moves: [
        { kind: 'fix', command: 'config gateway rate_limit=10; sleep 20; config gateway rate_limit=400' },
        { kind: 'fix', command: 'config auth queue_length=100' },
        { kind: 'useless', command: 'config auth queue_length=5000' },
      ],
      chain: [
        "frontend's retries were raised from one to six, which did no harm on a quiet day.",
        'Half a minute of heavy traffic made the queue of auth longer than its callers wait.',
        'Each call now times out, is still worked on, and is sent again. That alone keeps the queue full.',
      ],
      lesson:
        'An outage can outlive its trigger when the response to failure is more load. Shed load or cap retries until the queue drains. A longer queue only adds work that nobody is waiting for.',
    };
  },
});
