import { type Bytes, trim, wordsOf } from '../../../text/bytes.ts';
import { MINUTE, SECOND } from '../../../text/time.ts';
import { hash } from '../../../world/chance.ts';
import { parseOnce } from '../../../world/files/disk.ts';
import { type ConnectFailure, connect } from '../../../world/network/connect.ts';
import { filesOf } from '../../service.ts';
import { jsonResponse } from '../../traffic/http.ts';
import { logEvent, logEvery } from '../log.ts';
import { defineRole, type Member, type Problem, stored, unavailable } from '../role.ts';
import { ADDRESS, type Setting, whole } from '../settings.ts';
import { addTo, moveTo, type Spooled, spooledIn } from '../spool.ts';
import type { Tick } from '../tick.ts';

export const RELAY_FILE = '/data/email/relay';
export const SPOOL = '/data/email/spool';
export const BULK_SPOOL = `${SPOOL}/bulk`;
export const HELD_DIRECTORY = '/data/email/held';
const ORDER_SPOOL = `${SPOOL}/orders`;
const SENT_DIRECTORY = '/data/email/sent';
/** Now and then a customer's mail server says "try later". */
const DEFERRALS_PER_SECOND = 1 / 120;
const RETRY_AFTER_MS = 10 * MINUTE;
const REASONS: Partial<Record<ConnectFailure, string>> = {
  refused: 'connection refused',
  timeout: 'connection timed out',
  unreachable: 'no route to host',
};

const RELAYS: Setting<readonly Bytes[]> = {
  expected: 'one or more of HOST:PORT',
  read: (text) => (text && wordsOf(text).every(ADDRESS.read) ? wordsOf(text) : undefined),
};
const SETTINGS = { relays: RELAYS, spool_limit: whole(1, 100_000_000), bulk_per_second: whole(0, 200) };

interface State {
  relayError: Bytes | null;
  spooled: number;
  hasSent: boolean;
}

type Email = Member<typeof SETTINGS, State>;

const parseRecipients = (text: Bytes): number => Number(/^Recipients: *(\d{1,9})/m.exec(text)?.[1] ?? 0);

/** How many of each batch have gone out. */
const progressOf = (self: Email): Map<Bytes, number> => stored(self, BULK_SPOOL, () => new Map());

const unsent = (self: Email, { name, inode }: Spooled): number =>
  Math.max(0, parseOnce(inode, parseRecipients) - (progressOf(self).get(name) ?? 0));

function relayInUse(self: Email): Bytes {
  const remembered = filesOf(self).peek(RELAY_FILE);
  return (remembered && parseOnce(remembered, trim)) || (self.config.relays[0] ?? '');
}

function tryRelay({ world, host }: Email, relay: Bytes): Bytes | null {
  const address = ADDRESS.read(relay);
  if (!address) return `${RELAY_FILE} does not hold HOST:PORT`;
  const connection = connect(world, host, address.name, address.port);
  if (typeof connection === 'string') return `smtp: connect to ${relay}: ${REASONS[connection] ?? 'no such host'}`;
  const isGreeted = connection.process.daemon?.kind === 'postfix-master' && !connection.process.stopped;
  return isGreeted ? null : `smtp: ${relay} sent no greeting`;
}

function problem({ state, config }: Email): Problem | undefined {
  if (state.spooled < config.spool_limit) return state.relayError ? unavailable(state.relayError) : undefined;
  return { status: 507, message: `the spool is full: ${state.spooled} messages, limit ${config.spool_limit}` };
}

function deferOne(self: Email): void {
  const { seed, now } = self.world;
  const customer = hash(seed, 'deferred', now) % 48_000;
  const order = Math.floor(now / SECOND) % 1_000_000;
  const headers = `To: customer${customer}@example.net\nSubject: Your order ${order}\nX-Deferred: 451 4.7.1 Greylisted\n`;
  addTo(self, ORDER_SPOOL, `order-${order}.eml`, [`${headers}\nThank you. Your receipt and tracking link follow.\n`]);
}

function sendBulk(self: Email, batch: Spooled, count: number): void {
  const progress = progressOf(self);
  progress.set(batch.name, (progress.get(batch.name) ?? 0) + Math.min(count, unsent(self, batch)));
  if (unsent(self, batch) === 0 && moveTo(self, SENT_DIRECTORY, batch)) progress.delete(batch.name);
}

function workSpool(self: Email, tick: Tick): void {
  const { world, config, state } = self;
  if (state.hasSent && tick.due(DEFERRALS_PER_SECOND) > 0) deferOne(self);
  const orders = spooledIn(self, ORDER_SPOOL, '.eml');
  const batches = spooledIn(self, BULK_SPOOL, '.batch');
  state.hasSent = false;
  state.spooled = batches.reduce((sum, batch) => sum + unsent(self, batch), orders.length);
  if (state.relayError) return;
  for (const mail of orders)
    if (mail.inode.modifiedAt + RETRY_AFTER_MS <= world.now) moveTo(self, SENT_DIRECTORY, mail);
  if (batches[0]) sendBulk(self, batches[0], tick.due(config.bulk_per_second));
}

/** Hands order mail to a relay at once. Campaigns wait in its spool, and so does order mail that must be tried again. */
export const email = defineRole({
  name: 'email',
  calls: [],
  settings: SETTINGS,
  start: (): State => ({ relayError: null, spooled: 0, hasSent: false }),
  routes: {
    'POST /send': {
      cpuMs: 6,
      handle(self, flow) {
        flow.fail(problem(self));
        self.state.hasSent ||= flow.alive > 0;
        return { queued: true };
      },
    },
  },
  controls: {
    '/email/reconnect_smtp'(self) {
      const { relays } = self.config;
      const was = relayInUse(self);
      const next = relays.indexOf(was) + 1;
      const relay = [...relays.slice(next), ...relays.slice(0, next)].find((each) => tryRelay(self, each) === null);
      if (!relay) return jsonResponse(503, { error: `no relay answers: tried ${relays.join(', ')}` });
      filesOf(self).write(RELAY_FILE, `${relay}\n`);
      self.state.relayError = null;
      logEvent(self, 'info', `smtp: now using ${relay}`);
      return jsonResponse(200, { relay, was });
    },
    '/email/hold_bulk'(self) {
      const held = spooledIn(self, BULK_SPOOL, '.batch').filter((batch) => moveTo(self, HELD_DIRECTORY, batch));
      return jsonResponse(200, { batches: held.length, moved_to: HELD_DIRECTORY });
    },
  },
  tick(self, tick) {
    const { state } = self;
    state.relayError = tryRelay(self, relayInUse(self));
    if (state.relayError) logEvery(self, 4 * SECOND, 'error', state.relayError);
    workSpool(self, tick);
  },
  problem,
  gauges: ({ state, config }) => [{ name: 'Spool', value: state.spooled, unit: 'messages', limit: config.spool_limit }],
});
