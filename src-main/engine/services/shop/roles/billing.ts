import { z } from 'zod';
import { type Bytes, linesOf } from '../../../text/bytes.ts';
import { SECOND, strftime } from '../../../text/time.ts';
import { hash } from '../../../world/chance.ts';
import { parseOnce } from '../../../world/files/disk.ts';
import type { Host } from '../../../world/world.ts';
import { jsonResponse } from '../../traffic/http.ts';
import { logEvent, logEvery } from '../log.ts';
import { defineRole, type Member, type Problem, stored, unavailable } from '../role.ts';
import { whole } from '../settings.ts';
import { addTo, moveTo, type Spooled, spooledIn } from '../spool.ts';
import type { Tick } from '../tick.ts';
import { renewalsOf } from './scheduler.ts';

export const INBOX = '/data/billing/inbox';
export const BOOKED = '/data/billing/booked';
export const OUTBOX = '/data/billing/outbox';
export const QUARANTINE = '/data/billing/quarantine';
const ISSUED = '/data/billing/issued';
const RENEWAL_CENTS = 900;
const INVOICES_PER_SECOND = 1 / 60;

const SETTINGS = { drift_limit_cents: whole(0, 1_000_000_000) };
const Invoice = z.object({ invoice: z.string(), customer: z.int(), total_cents: z.int() });

interface Ledger {
  /** All that was entered from files and by reconciling, beyond what payments enter by themselves. */
  adjustedCents: number;
  mustReconcile: boolean;
}

type Billing = Member<typeof SETTINGS, { blockedBy: Bytes | null }>;

const ledgerOf = (host: Host): Ledger =>
  stored({ host }, '/data/billing', () => ({ adjustedCents: 0, mustReconcile: false }));

/** The ledger's total less that of the payments. A renewal that is charged twice is entered once. */
export const driftOf = (host: Host): number => ledgerOf(host).adjustedCents - renewalsOf(host).repeats * RENEWAL_CENTS;

/** The amounts in lines of `entry,customer,cents`. */
const parseAmounts = (text: Bytes): number[] =>
  linesOf(text).flatMap((line) => /^[^,]*,[^,]*,(-?\d{1,9})\s*$/.exec(line)?.slice(1).map(Number) ?? []);

function flawIn(text: Bytes): string | null {
  try {
    const issue = Invoice.safeParse(JSON.parse(text)).error?.issues[0];
    return issue ? `${issue.path.join('.') || 'the invoice'} is missing or of the wrong type` : null;
  } catch {
    return 'not valid JSON';
  }
}

const flawOf = ({ inode }: Spooled): string | null => parseOnce(inode, flawIn);

function mismatch({ host, config }: Billing): Problem | undefined {
  const drift = driftOf(host);
  if (Math.abs(drift) <= config.drift_limit_cents) return undefined;
  return unavailable(`the ledger is ${Math.abs(drift)} cents ${drift > 0 ? 'above' : 'below'} the payments`);
}

const problem = (self: Billing): Problem | undefined =>
  mismatch(self) ?? (self.state.blockedBy ? unavailable(self.state.blockedBy) : undefined);

function bookInbox(self: Billing): void {
  for (const file of spooledIn(self, INBOX, '.csv')) {
    // It may still be being written.
    if (file.inode.size === 0 || !moveTo(self, BOOKED, file)) continue;
    const amounts = parseOnce(file.inode, parseAmounts);
    const cents = amounts.reduce((sum, amount) => sum + amount, 0);
    ledgerOf(self.host).adjustedCents += cents;
    logEvent(self, 'info', `booked ${amounts.length} entries, ${cents} cents, from ${file.path}`);
  }
}

function reconcile(self: Billing, tick: Tick): void {
  const flow = tick.errand(1);
  flow.call('payment', 'GET /payments');
  const [failure] = flow.failed;
  if (failure) {
    logEvery(self, 10 * SECOND, 'warn', `cannot reconcile yet: ${failure.message}`);
    return;
  }
  const ledger = ledgerOf(self.host);
  const drift = driftOf(self.host);
  ledger.adjustedCents -= drift;
  ledger.mustReconcile = false;
  logEvent(self, 'info', `reconciled with the payments: entered a correction of ${-drift} cents`);
}

function draftInvoice(self: Billing): void {
  const { seed, now } = self.world;
  const invoice = strftime('INV-%Y%m%d-%H%M%S', now);
  const draft = {
    invoice,
    customer: hash(seed, 'invoiced', now) % 48_000,
    total_cents: 900 + (hash(seed, 'total', now) % 20_000),
  };
  addTo(self, OUTBOX, `${invoice}.json`, [`${JSON.stringify(draft)}\n`]);
}

/** Invoices are numbered without gaps, so the run never skips one. Gives what stopped it. */
function issueInvoices(self: Billing): Bytes | null {
  for (const file of spooledIn(self, OUTBOX, '.json')) {
    const flaw = flawOf(file) ?? (moveTo(self, ISSUED, file) ? null : `cannot move it to ${ISSUED}`);
    if (flaw) return `the invoice run stops at ${file.path}: ${flaw}`;
  }
  return null;
}

/** Makes invoices from payments. It shows none while its ledger is off or its run is behind. */
export const billing = defineRole({
  name: 'billing',
  calls: ['payment', 'auth'],
  settings: SETTINGS,
  start: (): Billing['state'] => ({ blockedBy: null }),
  routes: {
    'GET /invoices': {
      cpuMs: 14,
      handle(self, flow) {
        flow.fail(problem(self));
        flow.call('auth', 'GET /verify');
        flow.call('payment', 'GET /payments');
        return { invoices: [] };
      },
    },
  },
  controls: {
    '/billing/reconcile'(self) {
      const moved = spooledIn(self, OUTBOX, '.json').filter((file) => flawOf(file) && moveTo(self, QUARANTINE, file));
      ledgerOf(self.host).mustReconcile = true;
      const quarantined = moved.map(({ name }) => `${QUARANTINE}/${name}`);
      return jsonResponse(202, { reconciling: true, drift_cents: driftOf(self.host), quarantined });
    },
  },
  tick(self, tick) {
    const { host, state } = self;
    bookInbox(self);
    if (ledgerOf(host).mustReconcile) reconcile(self, tick);
    state.blockedBy = issueInvoices(self);
    if (tick.due(INVOICES_PER_SECOND) > 0) draftInvoice(self);
    if (state.blockedBy) logEvery(self, 4 * SECOND, 'error', state.blockedBy);
  },
  problem,
  gauges: ({ host, config }) => [
    { name: 'Ledger drift', value: Math.abs(driftOf(host)), unit: 'cents', limit: config.drift_limit_cents || null },
  ],
});
