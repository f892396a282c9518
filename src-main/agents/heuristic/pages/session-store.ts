import type { ServiceHealth } from '#shared/panels.ts';
import { NEARLY_FULL } from '../../evidence/panels.ts';
import type { Steps, Symptom } from '../page.ts';
import type { Situation } from '../situation.ts';

const SETTINGS = '/etc/ledger/auth.conf';
/** Keys that customers would miss. */
const PRECIOUS = /^(?:session|cart)/;
const DELETION = /redis-cli.* (?:del|flush)|^delegate /;

function* makeRoom(situation: Situation, { name, host }: ServiceHealth): Steps {
  const diagnosis = { component: name, cause: 'limit' } as const;
  const info = yield* situation.look(
    situation.on(host, 'redis-cli info memory'),
    `${name} refuses commands, so compare its memory with its limit.`,
    DELETION,
  );
  const figure = (field: string): number => Number(new RegExp(`^${field}:(\\d+)`, 'm').exec(info)?.[1]);
  if (!(figure('used_memory') > NEARLY_FULL * (figure('maxmemory') || Number.POSITIVE_INFINITY))) return;
  const counts = yield* situation.look(
    situation.on(host, 'redis-cli --scan | cut -d: -f1 | sort | uniq -c | sort -rn'),
    'Redis is full, so see what fills it before anything is deleted.',
    DELETION,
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

/** Redis refuses commands: if it is full, find the commonest kind of key, stop its writer, and delete only those. */
export function sessionStore(situation: Situation): Symptom[] {
  return situation.frame.services
    .filter(({ name, status }) => name.startsWith('redis') && status === 'degraded')
    .map((redis) => ({
      seen: `${redis.name} refuses commands`,
      request: 'check its memory, and sign no customer out',
      owner: 'dataops',
      suspect: { component: redis.name, cause: 'limit' },
      treat: () => makeRoom(situation, redis),
    }));
}
