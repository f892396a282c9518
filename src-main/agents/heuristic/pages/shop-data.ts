import type { Steps } from '../page.ts';
import { byRoute, type Complaint, isGone, type Patient, post } from './complaints.ts';
import { workOff } from './job-queue.ts';
import { retune } from './settings.ts';

const DATABASE = '/data/app.db';
const ROOMY_POOL = 32;
const KEPT_DAYS = 14;

function* freeDatabase(patient: Patient): Steps {
  const { situation, service } = patient;
  const [holder] = yield* situation.find(
    'holder',
    ({ path }) => path === DATABASE,
    `sudo fuser -v ${DATABASE}`,
    'SQLite has one writer at a time, so see who has the file open.',
  );
  if (holder && service === 'payment')
    yield* post(
      patient,
      '/payments/retry',
      `${holder.program} (pid ${holder.pid}) sits in a transaction, so have payment roll back its open ones, which are tried again.`,
    );
}

function* stopSecondScheduler({ situation, service, diagnosis }: Patient): Steps {
  const units = yield* situation.find(
    'unit',
    ({ name, state }) => name.startsWith(`${service}-`) && state === 'active',
    `systemctl list-units '${service}*'`,
    'Work that is queued twice suggests two schedulers, so list them.',
  );
  for (const { name } of units)
    yield* situation.fix({
      run: `sudo systemctl disable --now ${name}`,
      why: `${name} runs beside the real one, so stop it for good.`,
      diagnosis,
      settles: 5,
    });
}

const reconcile = (why: string): Complaint['remedy'] => byRoute('/billing/reconcile', why);
const reindex = (why: string): Complaint['remedy'] => byRoute('/search/reindex', why, 15);

/** What holds data or works on it: the database, the cache, the queue, the ledger, storage, search and metrics. */
export const DATA_COMPLAINTS: readonly Complaint[] = [
  { says: /database is locked/, cause: 'lock', request: 'find what holds the lock and end it', remedy: freeDatabase },
  {
    says: /connection pool exhausted/,
    cause: 'limit',
    request: 'check the size of the pool',
    remedy: ({ situation, service }) =>
      retune(situation, service, {
        name: 'db_pool_size',
        better: (size) => (size < ROOMY_POOL ? ROOMY_POOL : undefined),
        why: 'The pool is smaller than the traffic needs, so enlarge it.',
        cause: 'limit',
      }),
  },
  {
    says: /of lookups hit/,
    cause: 'overload',
    request: 'warm the cache',
    remedy: byRoute(
      '/cache/warmup',
      'The misses swamp the database and so never fill the cache, so load it with one scan.',
      15,
    ),
  },
  {
    says: /not the leader: \S+ names pid (\d+)/,
    cause: 'lock',
    request: 'see whether the holder of the lock is alive',
    *remedy(patient, pid) {
      if (yield* isGone(patient.situation, pid))
        yield* post(patient, '/scheduler/unstick', 'The holder is dead, so have the living scheduler take the lock.');
    },
  },
  { says: /queued twice/, cause: 'bad-config', request: 'look for a second scheduler', remedy: stopSecondScheduler },
  {
    says: /queue is paused|jobs time out|jobs wait|still waiting in the job queue/,
    cause: 'overload',
    request: 'work the queue off without losing jobs',
    remedy: ({ situation, service }) => workOff(situation, service),
  },
  {
    says: /the ledger is \d+ cents/,
    cause: 'bad-data',
    request: 'reconcile the ledger',
    remedy: reconcile('The payments are the truth, so have the ledger corrected to match them.'),
  },
  {
    says: /invoice run stops at (\S+):/,
    cause: 'bad-data',
    request: 'set the bad invoice aside',
    *remedy(patient, path) {
      yield* patient.situation.look(`cat ${path}`, 'Look at the invoice that stops the run.');
      yield* reconcile('One bad invoice holds up the rest, and reconciling moves it to quarantine.')(patient);
    },
  },
  {
    says: /uploads to (\S+):? no space/,
    cause: 'disk-full',
    request: 'make room without touching the originals',
    *remedy(patient, volume) {
      yield* patient.situation.look(
        `du -sh ${volume.replace(/:$/, '')}/*`,
        'See what takes the space before anything is deleted.',
      );
      yield* post(
        patient,
        '/storage/cleanup',
        'Abandoned uploads can go, and the clean-up leaves the originals alone.',
      );
    },
  },
  {
    says: /fail their checksum/,
    cause: 'bad-data',
    request: 'restore the packs from the replica',
    remedy: byRoute('/storage/cleanup', 'The clean-up replaces each bad pack with its replica, if that is good.'),
  },
  {
    says: /cannot open the index/,
    cause: 'bad-data',
    request: 'rebuild the index',
    remedy: reindex('The index is damaged, and storage has all that it takes to build a new one.'),
  },
  {
    says: /changes behind|indexer cannot resume/,
    cause: 'replication',
    request: 'rebuild the index',
    remedy: reindex('The index is too far behind to catch up, so build a new one.'),
  },
  {
    says: /samples to \S+ no space/,
    cause: 'disk-full',
    request: 'make the retention fit the disk',
    remedy: ({ situation, service }) =>
      retune(situation, service, {
        name: 'retention_days',
        better: (days) => (days > KEPT_DAYS ? KEPT_DAYS : undefined),
        why: 'The volume cannot hold that many days, so keep two weeks and let it prune the rest.',
        cause: 'disk-full',
      }),
  },
  {
    says: /targets cannot be scraped|no targets to scrape/,
    cause: 'bad-config',
    request: 'correct the list of targets',
    remedy: byRoute(
      '/metrics/scrape',
      'The services are up, so the list of targets is wrong: have them discovered anew.',
      10,
    ),
  },
];
