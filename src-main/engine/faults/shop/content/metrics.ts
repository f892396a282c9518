import { membersOf } from '../../../services/shop/microservice.ts';
import { BLOCKS_DIRECTORY, METRICS_MOUNT, metricsCollector } from '../../../services/shop/roles/metrics-collector.ts';
import { TARGETS_FILE, targetsOf } from '../../../services/shop/scrape-targets.ts';
import { settingsPath } from '../../../services/shop/settings.ts';
import { MIB } from '../../../text/sizes.ts';
import { DAY, strftime } from '../../../text/time.ts';
import { filesAsRoot } from '../../../world/files/files.ts';
import { firstHost, type World } from '../../../world/world.ts';
import { defineFault, NO_PARAMS } from '../../fault.ts';
import { isWell } from '../../signs.ts';
import { inStatus, post } from '../props.ts';

const COLLECTOR = metricsCollector.name;
const BLOCK_BYTES = 1200 * MIB;
const USUAL_DAYS = 7;
const RESTORED_DAYS = 10;

const MISTAKES = [
  { right: ':80', wrong: ':90', what: 'the ports of a migration that has not happened yet' },
  { right: '127.0.0.1', wrong: '10.1.0.9', what: 'the address of a host that was retired' },
];

function scrapesEveryService(world: World): boolean {
  const host = firstHost(world);
  const [collector] = membersOf(metricsCollector, { world, host });
  const reached = targetsOf(filesAsRoot(world, host)).filter(
    ({ label }) => collector?.state.results.get(label) === null,
  );
  return [...world.fleet.services.values()].every(({ port }) => reached.some((target) => target.port === port));
}

function retentionFits(world: World): boolean {
  const host = firstHost(world);
  const [collector] = membersOf(metricsCollector, { world, host });
  const mount = host.disk.mounts.get(METRICS_MOUNT);
  if (!collector || !mount) return false;
  return collector.config.retention_days * BLOCK_BYTES < mount.totalBytes - mount.reservedBytes;
}

export const scrapeFailure = defineFault({
  name: 'scrape_failure',
  fleet: 'shop',
  canWait: true,
  params: NO_PARAMS,
  inject(stage) {
    const { right, wrong, what } = stage.dice.pick(MISTAKES);
    stage.strike(`sudo sed -i 's/${right}/${wrong}/' ${TARGETS_FILE}`);
    return {
      components: [COLLECTOR],
      causes: ['bad-config'],
      involves: [COLLECTOR],
      repair: { goal: 'Figures are collected from every service', isDone: scrapesEveryService },
      clues: [
        inStatus(COLLECTOR, {
          finding: 'The collector reaches none of the services, though they answer you',
          line: /cannot be scraped|scrapes failed/,
        }),
        {
          command: `tail -n 3 /var/log/${COLLECTOR}/error.log; cat ${TARGETS_FILE}`,
          why: 'Compare where it looks with where the services listen.',
          finding: 'Its list of targets holds addresses where nothing listens',
          hint: 'Sixteen services seldom fail at once. Where is the collector looking for them?',
          sources: [TARGETS_FILE, `/var/log/${COLLECTOR}/error.log`, 'http'],
          line: /127\.0\.0\.1:90\d\d|10\.1\.0\.9:/,
        },
      ],
      fixHint: 'The services are where they always were. Correct the list, or have the collector find them again.',
      fix: [
        { command: `${post(stage.world, COLLECTOR, '/metrics/scrape')}; sleep 10`, why: 'Discover the targets anew.' },
      ],
      moves: [
        { kind: 'fix', command: `sudo sed -i 's/${wrong}/${right}/' ${TARGETS_FILE}` },
        { kind: 'useless', command: `restart_service ${COLLECTOR}` },
        { kind: 'useless', command: `echo 'auth 127.0.0.1:8002' > ${TARGETS_FILE}` },
      ],
      chain: [
        `The list of scrape targets was rewritten with ${what}.`,
        'Every scrape fails, so no new figures are stored.',
        'Customers notice nothing, but the graphs that depend on those figures are blind.',
      ],
      lesson:
        'When everything looks down at once, suspect the observer. No data is not good news, so alert on its absence, and generate lists of targets from the same source that deploys the services.',
    };
  },
});

export const retentionFull = defineFault({
  name: 'retention_full',
  fleet: 'shop',
  canWait: true,
  params: NO_PARAMS,
  inject(stage) {
    const { world, dice } = stage;
    const days = dice.pick([90, 180, 365]);
    const dates = Array.from({ length: RESTORED_DAYS }, (_, index) =>
      strftime('%F', world.now - (USUAL_DAYS + 1 + index) * DAY),
    );
    stage.strike(`sudo sed -i 's/^retention_days = [0-9]*/retention_days = ${days}/' ${settingsPath(COLLECTOR)}
      systemctl reload ${COLLECTOR}; cd ${BLOCKS_DIRECTORY}
      for day in ${dates.join(' ')}; do
        fallocate -l ${BLOCK_BYTES} $day.block; touch -d "$day 22:00" $day.block; chown shop $day.block; done`);
    return {
      components: [COLLECTOR],
      causes: ['disk-full', 'bad-config'],
      involves: [COLLECTOR],
      repair: {
        goal: 'The figures that are to be kept fit on their volume',
        isDone: (later) => isWell(later, COLLECTOR) && retentionFits(later),
        isRelieved: (later) => isWell(later, COLLECTOR),
      },
      clues: [
        inStatus(COLLECTOR, {
          finding: 'The collector has no room for new samples',
          line: /samples to \S+ no space left/,
        }),
        {
          command: `df -h ${METRICS_MOUNT}; ls -lh ${BLOCKS_DIRECTORY}; config ${COLLECTOR}`,
          why: 'Multiply the size of a day by the days that are kept, and compare that with the volume.',
          finding: `It is set to keep ${days} days, on a volume that holds 16`,
          hint: 'How much does a day take, and how many days is it told to keep?',
          sources: [settingsPath(COLLECTOR)],
          line: new RegExp(`retention_days = ${days}`),
        },
      ],
      fixHint: 'Deleting files buys a few days. Tell the collector to keep no more than the volume can hold.',
      fix: [
        {
          command: `config ${COLLECTOR} retention_days=14; sleep 10; df -h ${METRICS_MOUNT}`,
          why: 'Keep as much as fits with room to spare. It prunes the rest itself.',
        },
      ],
      moves: [
        {
          kind: 'fix',
          command: `sudo sed -i 's/= ${days}/= ${USUAL_DAYS}/' ${settingsPath(COLLECTOR)}; restart_service ${COLLECTOR}`,
        },
        { kind: 'stopgap', command: `find ${BLOCKS_DIRECTORY} -name '*.block' -mtime +13 -delete` },
        { kind: 'useless', command: `restart_service ${COLLECTOR}` },
      ],
      chain: [
        `For a report, someone raised the retention to ${days} days and began to load old blocks from the archive.`,
        'Nothing is old enough to prune any more, and the volume filled.',
        'New samples are dropped. Customers notice nothing, but the next incident will have no graphs.',
      ],
      lesson:
        'Retention is a promise of disk: the days kept times the size of a day. Do that sum before you raise it, and cap by size as well as by age, so that a full store drops its oldest data and not its newest.',
    };
  },
});
