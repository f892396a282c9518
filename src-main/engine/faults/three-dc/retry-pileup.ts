import { usedBytes } from '../../services/redis/memory.ts';
import { redis } from '../../services/redis/redis.ts';
import { instancesOf } from '../../services/service.ts';
import { RETRY_RECORDS } from '../../services/three-dc/auth.ts';
import { hostNamed, type World } from '../../world/world.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';
import { afterDetour } from './detours.ts';

export const HOST = 'dc1_server_b';
const SETTINGS = '/etc/ledger/auth.conf';
const ROOMY = 0.5;

export const CLEAR_RETRY_RECORDS = `ssh ${HOST} "redis-cli --scan --pattern '${RETRY_RECORDS.prefix}*' | xargs -r redis-cli del"`;

const keepRecords = (keeps: boolean): string =>
  `sed -i 's/^keep_retry_records.*/keep_retry_records = ${keeps}/' ${SETTINGS}`;

/** A Redis that is down counts as full. */
export function fullness(world: World): number {
  const [server] = instancesOf(redis, world, hostNamed(world, HOST));
  return server ? usedBytes(server.daemon.state.data) / (Number(server.daemon.config.maxmemory) || Infinity) : 1;
}

/** It only leaves a debugging switch on. Records pile up once dc2 cannot be reached. */
export const retryPileup = defineFault({
  name: 'retry_pileup',
  fleet: 'three-dc',
  params: NO_PARAMS,
  prepare(stage) {
    const there = stage.on(HOST);
    there.sh(`${keepRecords(true)}; systemctl reload auth`);
    there.traceSudo('deploy', '/usr/bin/systemctl reload auth');
  },
  inject(stage) {
    const { world } = stage;
    stage.passUntil('Redis is full', () => fullness(world) >= 1);
    return {
      components: ['redis-dc1', 'auth-dc1'],
      causes: ['limit', 'bad-config'],
      involves: ['redis-dc1', 'auth-dc1'],
      repair: { goal: 'The session store has room to spare', isDone: (later) => fullness(later) < ROOMY },
      clues: [
        {
          command: `ssh ${HOST} tail -n 3 /var/log/auth/error.log`,
          why: 'There is a path again, yet logins still fail. See why.',
          finding: 'Redis refuses new sessions, because it is out of memory',
          hint: 'Logins need nothing from the other datacenter. What does auth say about them?',
          sources: ['/var/log/auth/', 'http', 'redis'],
          line: /OOM/,
        },
        {
          command: `ssh ${HOST} redis-cli --scan | cut -d: -f1 | sort | uniq -c`,
          why: 'See what fills it before you delete anything.',
          finding: 'Most keys are records of retries, which never expire; the rest are sessions',
          hint: 'Sessions are small. What else is in there?',
          sources: ['redis'],
          line: /retry/,
        },
      ],
      fixHint:
        'Once no more are being added, delete the retry records and nothing else. The other keys are live sessions.',
      fix: [
        {
          command: CLEAR_RETRY_RECORDS,
          why: 'Delete these keys alone. FLUSHALL would sign every customer out.',
        },
        {
          command: `ssh ${HOST} "sudo ${keepRecords(false)}; sudo systemctl reload auth"`,
          why: 'Stop keeping them, or the next partition does the same.',
        },
      ],
      moves: [
        { kind: 'useless', command: afterDetour(world, `ssh ${HOST} sudo systemctl restart redis auth`) },
        { kind: 'useless', command: `ssh ${HOST} redis-cli flushall` },
      ],
      chain: [
        'Someone had auth in dc1 keep a record of each failed try to reach dc2, to chase a bug.',
        'In the partition every try failed, and the records filled Redis, which may evict nothing.',
        'New sessions cannot be stored, so logins in dc1 fail, and go on failing when the path is back.',
      ],
      lesson:
        'An outage leaves things behind, and they outlast its cause. Whatever is written on failure needs a bound or an expiry. When you clean up, delete by pattern: the same store holds things that customers need.',
    };
  },
});
