import { CACHE_FILE, ZONE_FILE } from '../../../services/shop/zone.ts';
import { defineFault, NO_PARAMS } from '../../fault.ts';
import type { Stage } from '../../stage.ts';
import { inStatus, passesItsCheck, post, withCallers } from '../props.ts';

const BACKUP = `${ZONE_FILE}.bak`;
const A_DAY = 86_400;

const TYPOS = [
  (octet: number): string => `120 IN A 10.1.0.${octet}.`,
  (octet: number): string => `120 IN A 10.1.${octet}`,
  (octet: number): string => `120 IN 10.1.0.${octet}`,
  (octet: number): string => `12O IN A 10.1.0.${octet}`,
];

const nameOf = ({ world }: Stage, service: string): string =>
  `${service}.${world.fleet.services.get(service)?.group}.internal`;

export const dnsResolutionFailure = defineFault({
  name: 'dns_resolution_failure',
  fleet: 'shop',
  canWait: true,
  params: NO_PARAMS,
  inject(stage) {
    const { world, dice } = stage;
    const newcomer = dice.pick(['reviews', 'loyalty', 'returns']);
    const record = `${`${newcomer}.eu-west-1.internal.`.padEnd(38)} ${dice.pick(TYPOS)(dice.between(20, 90))}`;
    stage.strike(`cp -p ${ZONE_FILE} ${BACKUP}; echo '${record}' >> ${ZONE_FILE}; sudo systemctl try-restart dns`);
    const flush = post(world, 'dns', '/dns/flush_cache');
    return {
      components: ['dns'],
      causes: ['dns', 'bad-config'],
      involves: withCallers(world, 'dns'),
      repair: passesItsCheck('dns'),
      clues: [
        inStatus('dns', {
          finding: 'dns has no zone, so it fails every lookup',
          line: /zone internal (is )?not loaded/,
        }),
        {
          command: `diff ${BACKUP} ${ZONE_FILE}`,
          why: 'The error names a line. See what the last edit changed.',
          finding: `A record for ${newcomer} was added to the zone, with a typing mistake`,
          hint: 'dns names a file and a line. What is on that line, and what lies beside the file?',
          sources: [ZONE_FILE],
          line: new RegExp(`${newcomer}\\.eu-west-1`),
        },
      ],
      fixHint: 'Mend the line or go back to the last good zone. dns reads the file only when it starts or reloads.',
      fix: [
        { command: `cp ${BACKUP} ${ZONE_FILE}`, why: 'Roll back first. The new record can be added again later.' },
        {
          command: 'sudo systemctl reload dns; sleep 12',
          why: "Load it, and give the gateway's breaker time to close.",
        },
      ],
      moves: [
        { kind: 'fix', command: `sed -i '/^${newcomer}/d' ${ZONE_FILE}; ${flush}` },
        { kind: 'useless', command: flush },
        { kind: 'useless', command: 'restart_service dns' },
      ],
      chain: [
        `Someone added a record for ${newcomer} to the zone, mistyped it, and restarted dns.`,
        'One bad line keeps the whole zone from loading, and the restart threw away the good copy in memory.',
        "Every lookup fails. The gateway's breaker opens, and the load balancer can place no request.",
      ],
      lesson:
        'When everything fails at once, suspect what everything shares. Check a zone before you load it, and prefer a reload to a restart: a reload that fails keeps the old data.',
    };
  },
});

export const staleEntries = defineFault({
  name: 'stale_entries',
  fleet: 'shop',
  canWait: true,
  params: NO_PARAMS,
  inject(stage) {
    const { world, dice } = stage;
    const backend = dice.pick(['search', 'payment', 'frontend']);
    const name = nameOf(stage, backend);
    const old = `10.1.0.${dice.between(120, 190)}`;
    stage.strike(`sed -i -e "1a ${name} ${old} $(date +%s) ${A_DAY}" -e '/^${backend}\\./d' ${CACHE_FILE}`);
    return {
      components: ['dns'],
      causes: ['dns', 'bad-data'],
      involves: ['dns', 'loadbalancer', backend],
      repair: passesItsCheck('dns'),
      clues: [
        inStatus('dns', {
          finding: `What dns answers for ${backend} is not what its zone says`,
          line: /differs from the zone/,
        }),
        {
          command: `grep ^${backend} ${ZONE_FILE} ${CACHE_FILE}`,
          why: 'Compare the record with the answer that is being handed out.',
          finding: `The cache holds ${old} for ${backend}, with a TTL of a day`,
          hint: 'The zone is right. Where else could an answer come from?',
          sources: [CACHE_FILE],
          line: new RegExp(`${old.replaceAll('.', '\\.')} \\d+ ${A_DAY}`),
        },
      ],
      fixHint: 'The wrong answer is cached on disk for a day. Have dns forget it.',
      fix: [{ command: post(world, 'dns', '/dns/flush_cache'), why: 'The next lookup goes to the zone.' }],
      moves: [
        { kind: 'fix', command: `sed -i '/^${backend}/d' ${CACHE_FILE}` },
        { kind: 'useless', command: 'restart_service dns' },
        { kind: 'useless', command: `restart_service ${backend}` },
      ],
      chain: [
        `For a moment the zone gave ${backend} its old address, ${old}, with a TTL of a day. That was put right.`,
        'dns had cached the answer by then, in a file that outlives a restart.',
        `The load balancer sends requests for ${backend} to an address where there is no host.`,
      ],
      lesson:
        'Correcting a record does not recall the answers that were already given: they last for their own TTL. When a healthy service gets no traffic, check the address that its callers really use.',
    };
  },
});
