import type { ServiceHealth } from '#shared/panels.ts';
import { NEARLY_FULL } from '../../evidence/panels.ts';
import type { Steps, Symptom } from '../page.ts';
import type { Situation } from '../situation.ts';

const SETTINGS = '/etc/ledger/auth.conf';
/** Keys that customers would miss. */
const PRECIOUS = /^(?:session|cart)/;

function* makeRoom(situation: Situation, { name, host }: ServiceHealth): Steps {
  const diagnosis = { component: name, cause: 'limit' } as const;
  const counts = yield* situation.look(
    situation.on(host, 'redis-cli --scan | cut -d: -f1 | sort | uniq -c | sort -rn'),
    'Redis is full, so see what fills it before anything is deleted.',
    /redis-cli.* (?:del|flush)|^delegate /,
  );
  const prefix = /^ *\d+ (\w+)$/m.exec(counts)?.[1];
  if (!prefix || PRECIOUS.test(prefix)) return;
  const settings = yield* situation.look(
    situation.on(host, `grep ${prefix} ${SETTINGS}`),
    `Most keys begin with "${prefix}", so see which setting has them written.`,
  );
  const flag = /^(\w+) = true/m.exec(settings)?.[1];
  if (flag)
    yield* situation.fix({
      run: situation.on(
        host,
        `${situation.editor}sed -i 's/^${flag}.*/${flag} = false/' ${SETTINGS} && sudo systemctl reload auth`,
      ),
      why: `Turn ${flag} off, or they pile up again.`,
      diagnosis,
    });
  yield* situation.fix({
    run: situation.on(host, `redis-cli --scan --pattern '${prefix}:*' | xargs redis-cli del`),
    why: 'Delete these keys alone, since a flush would sign every customer out.',
    diagnosis,
    settles: 5,
  });
}

/** Redis is out of memory: find the commonest kind of key, stop its writer, and delete only those. */
export function sessionStore(situation: Situation): Symptom[] {
  return situation.frame.services
    .filter(({ name, status, saturation }) => name.startsWith('redis') && status !== 'down' && saturation > NEARLY_FULL)
    .map((redis) => ({
      seen: `${redis.name} is out of memory`,
      request: 'make room without signing customers out',
      owner: 'dataops',
      suspect: { component: redis.name, cause: 'limit' },
      treat: () => makeRoom(situation, redis),
    }));
}
