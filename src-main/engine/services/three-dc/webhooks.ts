import { MINUTE, SECOND } from '../../text/time.ts';
import { postgres } from '../postgres/postgres.ts';
import { logEvent, logEvery } from '../shop/log.ts';
import { defineRole, type Member, stored } from '../shop/role.ts';
import { ADDRESS, whole } from '../shop/settings.ts';
import { jsonResponse } from '../traffic/http.ts';
import { beyond, lengthOf, type Span } from './ledger/lineage.ts';
import { papersOf, rowsIn, tableOn } from './ledger/replica.ts';
import { type Caller, dial } from './peers.ts';

/** What the merchants' gateway takes from one sender. It shuts out one that sends more. */
export const GATEWAY_PER_SECOND = 20;
const SHUT_OUT_MS = MINUTE;
const PROGRESS = '/var/lib/webhooks';

const SETTINGS = { ledger_address: ADDRESS, per_second: whole(0, 1000), max_age_seconds: whole(1) };
type Dispatcher = Member<typeof SETTINGS, null>;

/** What the dispatcher keeps on disk. */
interface Progress {
  /** How many of each term's writes it has dealt with. Row numbers would not do: they differ between copies. */
  handled: Map<string, number>;
  /** When the last of those was written. */
  reachedAt: number;
  /** Too old to send. They are kept, and a replay sends them whatever their age. */
  expired: number;
  replaying: number;
  shutOutUntil: number;
}

const progressOf = (at: Caller): Progress =>
  stored(at, PROGRESS, () => ({
    handled: new Map(),
    reachedAt: at.world.now,
    expired: 0,
    replaying: 0,
    shutOutUntil: 0,
  }));

const waitingIn = (copy: Caller, { handled }: Progress): Span[] =>
  beyond(papersOf(copy), (term) => handled.get(term) ?? 0);

const countOf = (spans: readonly Span[]): number => spans.reduce((sum, span) => sum + lengthOf(span), 0);

/** The transfers in a copy of the ledger of which merchants have not been told by the dispatcher on `home`. */
export function untold(home: Caller, copy: Caller): { waiting: number; expired: number } {
  const progress = progressOf(home);
  return { waiting: countOf(waitingIn(copy, progress)) + progress.replaying, expired: progress.expired };
}

/** For a dispatcher that has been running all along. */
export function catchUp(home: Caller): void {
  const progress = progressOf(home);
  for (const span of waitingIn(home, progress)) progress.handled.set(span.term, span.skipped + lengthOf(span));
}

function writtenAt(copy: Caller, id: number): number {
  const column = tableOn(copy)?.columns.findIndex(({ name }) => name === 'written_at') ?? -1;
  return Number(rowsIn(copy, { firstId: id, lastId: id })[0]?.[column] ?? copy.world.now);
}

/** Sends up to `room` of a span, oldest first, and says how many. Setting one aside as expired takes no room. */
function dispatch(self: Dispatcher, copy: Caller, span: Span, room: number): number {
  const progress = progressOf(self);
  const oldest = self.world.now - self.config.max_age_seconds * SECOND;
  let expired = 0;
  while (expired < lengthOf(span) && writtenAt(copy, span.firstId + expired) < oldest) expired++;
  const sent = Math.min(room, lengthOf(span) - expired);
  if (expired + sent === 0) return 0;
  progress.handled.set(span.term, span.skipped + expired + sent);
  progress.reachedAt = writtenAt(copy, span.firstId + expired + sent - 1);
  progress.expired += expired;
  return sent;
}

function work(self: Dispatcher, copy: Caller, room: number, seconds: number): void {
  const progress = progressOf(self);
  const allowed = Math.ceil(GATEWAY_PER_SECOND * seconds);
  const spans = waitingIn(copy, progress);
  if (Math.min(room, countOf(spans) + progress.replaying) > allowed) {
    progress.shutOutUntil = self.world.now + SHUT_OUT_MS;
    logEvent(
      self,
      'error',
      `gateway answered 429: over ${GATEWAY_PER_SECOND} a second; Retry-After: ${SHUT_OUT_MS / SECOND}`,
    );
  }
  let left = Math.min(room, allowed);
  for (const span of spans) if (left > 0) left -= dispatch(self, copy, span, left);
  progress.replaying = Math.max(0, progress.replaying - left);
}

/** Tells merchants of each transfer, by reading one copy of the ledger. Deliveries are counted, and cross no link. */
export const webhooks = defineRole({
  name: 'webhooks',
  calls: [],
  settings: SETTINGS,
  start: () => null,
  routes: {},
  controls: {
    '/replay'(self) {
      const progress = progressOf(self);
      const { expired } = progress;
      Object.assign(progress, { expired: 0, replaying: progress.replaying + expired });
      return jsonResponse(200, { queued: expired });
    },
  },
  tick(self, { due, seconds }) {
    const { world, config } = self;
    const progress = progressOf(self);
    const copy = dial(postgres, self, config.ledger_address);
    if (typeof copy === 'string') logEvery(self, MINUTE, 'error', `cannot read the ledger: ${copy}`);
    else if (world.now >= progress.shutOutUntil) work(self, copy, due(config.per_second), seconds);
    if (progress.expired > 0)
      logEvery(self, MINUTE, 'error', `${progress.expired} events were older than max_age_seconds, and were not sent`);
    if (world.now - progress.reachedAt > MINUTE)
      logEvery(
        self,
        MINUTE,
        'warn',
        `the last event sent from ${config.ledger_address.name} is ${Math.floor((world.now - progress.reachedAt) / MINUTE)} min old`,
      );
  },
  gauges(self) {
    const copy = dial(postgres, self, self.config.ledger_address);
    const { reachedAt, expired, replaying } = progressOf(self);
    const waiting = typeof copy === 'string' ? replaying : untold(self, copy).waiting;
    return [
      { name: 'Waiting', value: waiting, unit: 'events', limit: null },
      { name: 'Expired', value: expired, unit: 'events', limit: null },
      { name: 'Seconds behind', value: Math.floor((self.world.now - reachedAt) / SECOND), unit: 's', limit: null },
    ];
  },
});
