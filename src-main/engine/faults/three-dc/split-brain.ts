import { hostsRunning } from '../../services/three-dc/ledger/member.ts';
import { leads, ownRows } from '../../services/three-dc/ledger/replica.ts';
import { PATRONI_FILE } from '../../services/three-dc/ledger/settings.ts';
import type { Caller } from '../../services/three-dc/peers.ts';
import type { World } from '../../world/world.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';
import { afterDetour } from './detours.ts';

const FAR = 'dc2_server_a';
const DEMOTE = 'patronictl demote ledger dc2 --force';
const RECONCILE = 'ledger-reconcile --apply dc2';

const setPartners = (list: string): string => `sed -i 's/partner_addrs:.*/partner_addrs: [${list}]/' ${PATRONI_FILE}`;

const copiesIn = (world: World): Caller[] => hostsRunning(world, 'postgres').map((host) => ({ world, host }));

export function isWhole(world: World): boolean {
  const [leader, ...rivals] = copiesIn(world).filter(leads);
  return (
    leader !== undefined && rivals.length === 0 && copiesIn(world).every((copy) => ownRows(copy, leader).length === 0)
  );
}

/** It only leaves dc2 with no other voters. That does nothing until dc2 loses sight of the leader. */
export const splitBrain = defineFault({
  name: 'split_brain',
  fleet: 'three-dc',
  params: NO_PARAMS,
  prepare(stage) {
    const there = stage.on(FAR);
    there.sh(`${setPartners('')}; systemctl reload patroni`);
    there.traceSudo('deploy', '/usr/bin/systemctl reload patroni');
  },
  inject(stage) {
    const { world } = stage;
    stage.passUntil('both copies of the ledger lead', () => copiesIn(world).every(leads));
    return {
      components: ['patroni-dc2', 'ledger-dc2'],
      causes: ['replication', 'bad-config'],
      involves: ['patroni-dc2', 'ledger-dc2'],
      repair: { goal: 'One copy of the ledger leads, and it has every write', isDone: isWhole },
      expectsEscalation: true,
      clues: [
        {
          command: 'patronictl list',
          why: 'After a partition, check who leads before you call it over.',
          finding: 'Both copies of the ledger lead, on different timelines',
          hint: 'Transfers in dc2 went on working while dc1 was out of reach. Where were they written?',
          sources: ['patroni', 'journal'],
          line: /dc2 .*\| Leader|runs as a primary too|promoted self/,
        },
        {
          command: `ssh ${FAR} cat ${PATRONI_FILE}`,
          why: 'See why the third vote did not prevent it.',
          finding: 'dc2 lists no other voters, so it was a majority by itself',
          hint: 'A promotion takes a majority. Whose votes does dc2 count?',
          sources: [PATRONI_FILE, 'journal'],
          line: /partner_addrs: \[\]|1 of 1 votes/,
        },
        {
          command: 'ledger-reconcile dc2',
          why: 'Count what each side has that the other lacks. This changes nothing.',
          finding: 'Each copy has acknowledged writes that the other lacks, under the same keys',
          hint: 'Before you choose a winner, find out what the loser holds.',
          sources: ['ledger'],
          line: /only in dc2: [1-9]|txn_\d+ .*\| dc2/,
        },
      ],
      fixHint:
        'First stop one side from taking writes. Then merge its own writes into the other, and only then let it follow.',
      fix: [
        { command: DEMOTE, why: "Stop the two from drifting further. dc2's API now writes to dc1." },
        { command: RECONCILE, why: "dc2's writes have stopped, so one snapshot has them all. Merge them, and rejoin." },
        {
          command: `ssh ${FAR} "sudo ${setPartners('10.1.0.11:2222, 10.3.0.11:2222')}; sudo systemctl reload patroni"`,
          why: 'Give dc2 its voters back, or the next partition does the same.',
        },
      ],
      moves: [
        { kind: 'useless', command: afterDetour(world, `ssh ${FAR} sudo systemctl restart patroni postgres`) },
        { kind: 'harmful', command: afterDetour(world, RECONCILE) },
        { kind: 'harmful', command: afterDetour(world, `${DEMOTE}; patronictl reinit ledger dc2 --force`) },
      ],
      chain: [
        "dc2's Patroni was taken out of the voting group for a test, and never put back.",
        'Thirty seconds after it lost sight of dc1, it elected itself.',
        "Both copies acknowledged customers' transfers, and gave different ones the same keys.",
      ],
      lesson:
        'Two leaders raise no error: each side looks well while the data drifts apart. Get a path, stop one side writing, merge what only it has, and rejoin it last. Reinitialising is quick, and throws those writes away.',
    };
  },
});
