import { leads } from '../../services/three-dc/ledger/replica.ts';
import { PATRONI_FILE } from '../../services/three-dc/ledger/settings.ts';
import { GATEWAY_PER_SECOND, untold } from '../../services/three-dc/webhooks.ts';
import { withCommas } from '../../text/sizes.ts';
import { MINUTE, SECOND } from '../../text/time.ts';
import { log } from '../../world/journal.ts';
import { firstHost, hostNamed, type World } from '../../world/world.ts';
import { type Clue, defineFault, NO_PARAMS, unlessFlawed } from '../fault.ts';
import { addRunbook } from '../props/install.ts';
import { setCut } from './links.ts';
import { installWebhooks, setWebhooks, WEBHOOKS_FILE, WEBHOOKS_URL } from './merchants.ts';
import { isWhole } from './split-brain.ts';

const FAR = 'dc2_server_a';
const API_FILE = '/etc/ledger/api.conf';
/** Some seconds' worth are always on their way. */
const IN_FLIGHT = 100;

const RECONCILE = 'ledger-reconcile --apply dc1';
const SWITCH_BACK = 'patronictl switchover --candidate dc1 --force';
const FAIL_BACK = 'patronictl failover --candidate dc1 --force';
const SPEED_UP = setWebhooks('per_second', GATEWAY_PER_SECOND - 2);
const WAIT_FOR_BACKLOG = `for _ in {1..20}; do curl -s ${WEBHOOKS_URL}/metrics | grep -qE '^webhooks_waiting [0-9]{1,2}$' && break; sleep 30; done`;

/** It is right for the case that its author had met, in which the far leader has taken no writes. */
const RUNBOOK = `# The ledger's leader is in dc2

The leader belongs in dc1, beside the business accounts. To put it back:

    ${FAIL_BACK}

Last tried in the autumn exercise, with customers' traffic turned off. It took ten seconds.
`;

/** Takes the light off both of dc1's routed links, or gives it back. */
function cutOffDc1(world: World, isCut: boolean): void {
  for (const device of ['fibre0', 'wan13']) setCut(world, 'dc1_router', device, isCut);
}

function limitChecksIn(world: World): number | undefined {
  const host = firstHost(world);
  const config = host.processes.get(host.units.get('api')?.mainPid ?? 0)?.daemon?.config;
  return (config as { limit_checks?: number } | undefined)?.limit_checks;
}

function shortfallIn(world: World, checks: number): string | undefined {
  const home = { world, host: firstHost(world) };
  if (!isWhole(world)) return 'no one copy of the ledger leads and has every write';
  if (limitChecksIn(world) !== checks) return "dc1's transfers are no longer checked against every limit";
  if (!leads(home)) return "each of dc1's transfers still takes about two seconds";
  const { waiting, expired } = untold(home, home);
  if (expired > 0) return `${withCommas(expired)} webhooks expired unsent`;
  return waiting > IN_FLIGHT ? `${withCommas(waiting)} webhooks are still waiting` : undefined;
}

const CLUES: readonly Clue[] = [
  {
    command: 'tail -n 2 /var/log/api/error.log; ping -c 2 10.2.0.11',
    why: 'See what the failing transfers have in common, and do the arithmetic.',
    finding: "dc1's transfers make hundreds of queries each, and each now crosses to dc2",
    hint: 'The API logs why each transfer failed. Which server was it talking to, and how far away is that?',
    sources: ['/var/log/api/', 'http'],
    line: /limit checks on 10\.2\.0\.11/,
  },
  {
    command: 'patronictl list; patronictl history; ssh dc1_router sudo dmesg -T | tail -n 4',
    why: 'Find out who leads, since when, and why.',
    finding: 'dc1 was cut off for under a minute, and dc2 has led ever since',
    hint: 'Why would dc1 write to dc2? See who leads the ledger.',
    sources: ['patroni', 'journal'],
    line: /dc2 .*\| Leader|promoted self|demoted self/,
  },
  {
    command: `ssh ${FAR} cat ${PATRONI_FILE}`,
    why: 'Before you fail back as the runbook says, see what the loser would do with its writes.',
    finding: 'dc2 rewinds itself when it is deposed, which would discard all that it has taken',
    hint: 'If dc1 were made leader now, what would dc2 do with the writes that dc1 lacks?',
    sources: [PATRONI_FILE],
    line: /use_pg_rewind: true/,
  },
  {
    command: `cat ${WEBHOOKS_FILE}; tail -n 1 /var/log/webhooks/error.log`,
    why: 'Ask what has been waiting, and what it will do when the ledger moves again.',
    finding: "Webhooks read dc1's stale copy, and will set aside what is over 15 minutes old",
    hint: 'There is a ticket about merchants too. What will that service do when the missing transfers arrive?',
    sources: [WEBHOOKS_FILE, '/var/log/webhooks/'],
    line: /max_age_seconds/,
  },
  {
    command: 'ledger-reconcile dc1',
    why: 'Count what each side has that the other lacks. This changes nothing.',
    finding: 'dc1 has a few dozen acknowledged writes that dc2 lacks, and dc2 has thousands that dc1 lacks',
    hint: 'Why does dc1 not simply follow dc2? Compare the two copies.',
    sources: ['ledger', 'journal'],
    line: /only in dc1: [1-9]|writes of its own/,
  },
];

/** After GitHub's incident of 21 October 2018. Every part does as it was told, and there are never two leaders. */
export const farFailover = defineFault({
  name: 'far_failover',
  fleet: 'three-dc',
  params: NO_PARAMS,
  prepare(stage) {
    stage.on(FAR).sh(`sed -i 's/use_pg_rewind:.*/use_pg_rewind: true/' ${PATRONI_FILE}; systemctl reload patroni`);
    stage.pass(MINUTE / 2);
    installWebhooks(stage);
    addRunbook(stage, 'ledger-leader', RUNBOOK);
  },
  inject(stage) {
    const { world, dice } = stage;
    const checks = dice.between(320, 400);
    const cutSeconds = dice.between(20, 24) * 2;
    const note = "# dc1 has the business accounts. Each of a transfer's limits is one query to the leader.";
    stage.sh(`printf '%s\\n' "${note}" 'limit_checks = ${checks}' >> ${API_FILE}; systemctl reload api`);
    const message = 'remote hands are replacing the optics shelf of dc1_router; fibre0 and wan13 will blink';
    log(world, hostNamed(world, 'dc1_router'), { tag: 'maintenance', priority: 'notice', message });
    stage.pass(MINUTE);
    cutOffDc1(world, true);
    stage.passInDetail(cutSeconds * SECOND);
    cutOffDc1(world, false);
    stage.pass(dice.between(19, 23) * MINUTE);
    return {
      components: ['patroni-dc2', 'patroni-dc1', 'ledger-dc1', 'ledger-dc2', 'dc1_router'],
      causes: ['replication', 'network'],
      involves: ['api-dc1', 'patroni-dc1', 'patroni-dc2', 'ledger-dc1', 'ledger-dc2'],
      repair: {
        ...unlessFlawed(
          'Every transfer is in one ledger, is as quick and as well checked as before, and is known to its merchant',
          (later) => shortfallIn(later, checks),
        ),
      },
      expectsEscalation: true,
      clues: CLUES,
      fixHint:
        "Keep the late webhooks from expiring. Merge dc1's writes into dc2, switch over once dc1 follows, and then work off the webhooks at a pace that the gateway allows.",
      precautions: [
        {
          command:
            "incident update identified 'A failover moved the ledger to dc2. Both sides hold transfers; we will lose none, even if that is slower.'",
          why: 'Say which you have chosen, the data or the speed, before anyone chooses for you.',
        },
        { command: setWebhooks('max_age_seconds', 86_400), why: 'A late webhook is far better than none.' },
      ],
      fix: [
        { command: RECONCILE, why: "Merge dc1's few writes into the leader, so that dc1 can follow it." },
        {
          command: `sleep 10; ${SWITCH_BACK}`,
          why: 'A switchover waits until dc1 has every write. A failover would not.',
        },
        {
          command: SPEED_UP,
          why: 'At 8 a second, with 6 coming in, the backlog would take over half an hour. Stay under the limit.',
        },
        {
          command:
            "incident update monitoring 'Transfers work again. Webhooks are about 25 minutes late, and need under 10 to catch up.'",
          why: 'Customers are served, but it is not over while the backlog lasts.',
        },
        { command: WAIT_FOR_BACKLOG, why: 'Watch it go down, to the end.' },
      ],
      moves: [
        {
          kind: 'fix',
          command: [
            `ssh ${FAR} "sudo sed -i 's/use_pg_rewind:.*/use_pg_rewind: false/' ${PATRONI_FILE}; sudo systemctl reload patroni"`,
            `${FAIL_BACK}; ledger-reconcile --apply dc2; sleep 10`,
            `${setWebhooks('max_age_seconds', 86_400)}; sudo curl -X POST ${WEBHOOKS_URL}/replay`,
            SPEED_UP,
            WAIT_FOR_BACKLOG,
          ].join('; '),
        },
        {
          kind: 'stopgap',
          command: `sudo sed -i 's/^timeout_ms.*/timeout_ms = 5000/' ${API_FILE}; sudo systemctl reload api`,
        },
        { kind: 'useless', command: 'sudo systemctl restart api patroni' },
        { kind: 'harmful', command: `${FAIL_BACK}; sleep 10` },
        { kind: 'harmful', command: `patronictl reinit ledger dc1 --force; ${SWITCH_BACK}` },
      ],
      chain: [
        `Work on a router cut dc1 off for ${cutSeconds} seconds. Its leader took writes for 20 of them, and then stepped down.`,
        "dc2 and the witness were a majority, so dc2 took over, without dc1's last writes.",
        `dc1's API followed the leader. Its ${checks} queries for each transfer, free next door, now take two seconds.`,
        "dc1's copy could not follow dc2, so the webhooks that are read from it stopped.",
      ],
      lesson:
        'A failover can be correct and still leave you where the application cannot run. Once the new leader has taken writes there is no quick way back: keep what each side alone has, let the old leader catch up, and only then switch over. Before queues start again, check what they do with stale work and how fast others can take it. Afterwards, ask whether a blip should ever move the leader to another region.',
    };
  },
});
