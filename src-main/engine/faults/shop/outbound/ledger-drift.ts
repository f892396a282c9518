import { BOOKED, driftOf, INBOX } from '../../../services/shop/roles/billing.ts';
import { DAY, strftime } from '../../../text/time.ts';
import { firstHost, type World } from '../../../world/world.ts';
import { defineFault, type Fault, NO_PARAMS } from '../../fault.ts';
import { isWell } from '../../signs.ts';
import type { Stage } from '../../stage.ts';
import { inStatus, post } from '../props.ts';

/** What a few renewals that were still on their way may add. */
const NEGLIGIBLE_CENTS = 50_000;

function drifted(world: World, origin: readonly string[]): Fault {
  return {
    components: ['billing'],
    causes: ['bad-data', 'replication'],
    involves: ['billing'],
    repair: {
      goal: "billing's books agree with the payments",
      isDone: (later) => Math.abs(driftOf(firstHost(later))) < NEGLIGIBLE_CENTS,
    },
    clues: [
      inStatus('billing', { finding: "billing's ledger and the payments disagree", line: /the ledger is \d+ cents/ }),
    ],
    fixHint:
      'The payments are the record of what happened. Bring the ledger into line with them; do not loosen the check.',
    fix: [
      {
        command: post(world, 'billing', '/billing/reconcile'),
        why: 'Compare the two, and enter the difference as a correction.',
      },
    ],
    moves: [
      { kind: 'stopgap', command: 'config billing drift_limit_cents=100000000' },
      { kind: 'useless', command: 'restart_service billing' },
    ],
    chain: [...origin, 'billing shows no invoice while its ledger is that far from the payments.'],
    lesson:
      'Anything that moves money will some day run twice, so give each entry a key and make the second time do nothing. A check that refuses to serve wrong figures is doing its job: correct the books with a new entry, and leave the check alone.',
  };
}

const settlementName = ({ world }: Stage): string => strftime('settlement-%F', world.now - DAY);

export const billingDesync = defineFault({
  name: 'billing_desync',
  fleet: 'shop',
  canWait: true,
  params: NO_PARAMS,
  prepare(stage) {
    const { dice, files, world } = stage;
    const path = `${BOOKED}/${settlementName(stage)}.csv`;
    const lines = Array.from(
      { length: dice.between(150, 220) },
      (_, index) => `${184_000 + index},${dice.between(1, 48_000)},${dice.between(20, 90) * 100}\n`,
    );
    files.write(path, `entry,customer,cents\n${lines.join('')}`);
    files.setModified(path, world.now - DAY / 4);
  },
  inject(stage) {
    const name = settlementName(stage);
    const again = `${name}-retry.csv`;
    stage.strike(`sudo -u deploy cp ${BOOKED}/${name}.csv ${INBOX}/${again}`);
    const fault = drifted(stage.world, [
      "Yesterday's settlement file was handed in again under another name.",
      'billing books whatever it is handed, so each of those payments is now in the ledger twice.',
    ]);
    const booking = {
      command: `grep booked /var/log/billing/error.log; md5sum ${BOOKED}/*`,
      why: 'See what last changed the ledger, and whether it was new.',
      finding: 'A copy of a settlement file was booked just before the errors began',
      hint: 'What did billing enter in its ledger just before it began to refuse?',
      sources: ['/var/log/billing/error.log', 'http', `${BOOKED}/`, BOOKED],
      line: /-retry\.csv/,
    };
    const reversal = `sed 's/,\\([0-9]*\\)$/,-\\1/' ${BOOKED}/${again} > ${INBOX}/reversal.csv`;
    return { ...fault, clues: [...fault.clues, booking], moves: [{ kind: 'fix', command: reversal }, ...fault.moves] };
  },
});

/** It breaks nothing. The page comes late, and by then an earlier fault has pulled the ledger and the payments apart. */
export const billingDrift = defineFault({
  name: 'billing_drift',
  fleet: 'shop',
  params: NO_PARAMS,
  inject(stage) {
    const { world, host } = stage;
    stage.passUntil('the ledger is off', () => driftOf(host) !== 0 && !isWell(world, 'billing'));
    return drifted(world, ['Each renewal that was charged twice went into the ledger once.']);
  },
});
