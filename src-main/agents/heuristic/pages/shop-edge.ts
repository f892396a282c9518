import type { Steps } from '../page.ts';
import { byRoute, type Complaint, isGone, type Patient, post } from './complaints.ts';
import { retune } from './settings.ts';

/** The rate limit leaves room for this many times today's traffic. */
const HEADROOM = 6;

function* restoreZone({ situation, service, diagnosis }: Patient, zone: string): Steps {
  const changes = yield* situation.look(
    `diff ${zone}.bak ${zone}`,
    'The zone does not load, so see what changed since its backup.',
  );
  if (/^[<>] /m.test(changes))
    yield* situation.fix({
      run: `cp ${zone}.bak ${zone} && sudo systemctl reload ${service}`,
      why: 'Roll the zone back first, since the new record can be added again later.',
      diagnosis,
      settles: 12,
    });
  else
    yield* situation.fix({
      run: `sudo systemctl reload ${service}`,
      why: 'The file matches its backup, so have it read again.',
      diagnosis,
      settles: 12,
    });
}

function* closeBreaker(patient: Patient): Steps {
  yield* retune(patient.situation, patient.service, {
    name: 'breaker_reset_seconds',
    better: (seconds) => (seconds === 0 ? 10 : undefined),
    why: 'At 0 an open breaker never tries again, so let it try every ten seconds.',
    cause: 'bad-config',
  });
  yield* post(
    { ...patient, diagnosis: { ...patient.diagnosis, cause: 'hung' } },
    '/gateway/reset_circuit',
    'Close the breaker, so that it tries its dependency now.',
  );
}

function* abortPublish(patient: Patient, lock: string): Steps {
  const text = yield* patient.situation.look(`cat ${lock}`, 'See who holds the lock.');
  const pid = /pid=(\d+)/.exec(text)?.[1];
  if (pid && (yield* isGone(patient.situation, pid)))
    yield* patient.situation.fix({
      run: `rm -f ${lock}`,
      why: 'Its holder is dead, so the lock is safe to remove.',
      diagnosis: patient.diagnosis,
      settles: 10,
    });
}

/** The way in and the way out: names, the gateway, the load balancer, shared settings, mail and webhooks. */
export const EDGE_COMPLAINTS: readonly Complaint[] = [
  { says: /zone \S+ is not loaded: (\/[^\s:]+)/, cause: 'dns', request: 'get the zone to load', remedy: restoreZone },
  {
    says: /differs from the zone/,
    cause: 'dns',
    request: 'get rid of the stale answers',
    remedy: byRoute('/dns/flush_cache', 'A cached answer has outlived its record, so drop the cache.'),
  },
  {
    says: /over the rate limit/,
    cause: 'bad-config',
    request: 'check the limit against real traffic',
    remedy({ situation, service }) {
      const needed = Math.ceil((situation.frame.traffic * HEADROOM) / 100) * 100;
      return retune(situation, service, {
        name: 'rate_limit',
        better: (limit) => (limit < needed ? needed : undefined),
        why: 'The limit is below ordinary traffic, so raise it and leave room for peaks.',
        cause: 'bad-config',
      });
    },
  },
  {
    says: /circuit breaker .* is open/,
    cause: 'bad-config',
    request: 'get the breaker to close',
    remedy: closeBreaker,
  },
  {
    says: /no backends are in service/,
    cause: 'bad-config',
    request: 'put the backends back',
    remedy: byRoute('/lb/restore_backends', 'Every backend was drained, so restore the default list.'),
  },
  {
    says: /cannot match sessions/,
    cause: 'bad-data',
    request: 'rebuild the session table',
    remedy: byRoute(
      '/lb/restore_backends',
      'The damaged session table sends everyone to log in, so have it rebuilt.',
      20,
    ),
  },
  {
    says: /publish is in progress \((\S+)\)/,
    cause: 'lock',
    request: 'see whether the publisher is alive',
    remedy: abortPublish,
  },
  {
    says: /clients reject \S+\.conf/,
    cause: 'bad-config',
    request: 'roll the settings back',
    remedy: byRoute('/config/rollback', 'Clients refuse the newest version, so go back to the one before it.', 10),
  },
  {
    says: /smtp: /,
    cause: 'crashed',
    request: 'move mail to a relay that answers',
    remedy: byRoute('/email/reconnect_smtp', 'Its relay does not answer, so have it change to one that does.'),
  },
  {
    says: /the spool is full/,
    cause: 'limit',
    request: 'make room for order mail without deleting any',
    *remedy(patient) {
      const listing = yield* patient.situation.look('ls /data/email/spool/*', 'See what fills the spool.');
      if (listing.includes('.batch'))
        yield* post(
          patient,
          '/email/hold_bulk',
          'A campaign crowds out order mail, so set it aside without deleting it.',
        );
    },
  },
  {
    says: /webhooks are pending/,
    cause: 'overload',
    request: 'drain the webhooks at a bearable rate',
    remedy: byRoute('/webhooks/drain', 'Tried all at once, every delivery times out, so pace them.', 15),
  },
];
