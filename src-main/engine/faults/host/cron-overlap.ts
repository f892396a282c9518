import { EXPORT_SECONDS, feedExport } from '../../services/neighbours/feed-export.ts';
import { instancesOf } from '../../services/service.ts';
import { MINUTE } from '../../text/time.ts';
import { filesAsRoot } from '../../world/files/files.ts';
import { memoryOf } from '../../world/resources.ts';
import { firstHost, type World } from '../../world/world.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';
import { installProgram } from '../props/install.ts';
import { noting, writing } from '../props/shell-text.ts';
import { COLLEAGUES } from '../props/single-host.ts';

const FEED = '/srv/feeds/products.xml';
const WATCHED_MS = 16 * MINUTE;
const MOST_WAITING = 2;

function shortfall(world: World, since: number): string | undefined {
  const host = firstHost(world);
  const waiting = [...host.processes.values()].filter(({ name }) => name === 'flock').length;
  if (instancesOf(feedExport, world, host).length > 1) return 'runs still overlap';
  if (waiting > MOST_WAITING) return 'runs are queueing up for their turn';
  return (filesAsRoot(world, host).peek(FEED)?.modifiedAt ?? 0) > since ? undefined : 'the feed is not kept fresh';
}

export const cronOverlap = defineFault({
  name: 'cron_overlap',
  fleet: 'single-host',
  params: NO_PARAMS,
  inject(stage) {
    const { host, dice } = stage;
    const job = dice.pick(['feed-export', 'price-feed', 'merchant-feed']);
    const colleague = dice.pick(COLLEAGUES);
    const program = `/usr/local/bin/${job}`;
    const table = `/etc/cron.d/${job}`;
    const text = `# The product feed for price comparison sites. They drop us if it is over 15 minutes old.\n# ${colleague}: was */10, marketing wants fresher prices\n* * * * * deploy ${program} --output ${FEED}\n`;
    installProgram(stage, program, feedExport.program);
    stage.sh(`install -d -o deploy /srv/feeds; runuser -u deploy -- touch ${FEED}
      logger -t ${job} wrote ${FEED} in ${EXPORT_SECONDS}s
      ${writing(table, text)}; ${noting(`${colleague}: fresher product feed`)}`);
    stage.passUntil('the host swaps', () => memoryOf(host).swapUsed > 0);
    const lock = (flags: string): string =>
      `sudo sed -i 's|${program}|flock ${flags}/run/lock/${job}.lock &|' ${table}`;
    const end = `sudo pkill ${job}`;
    return {
      components: ['cron', host.name],
      causes: ['resource-hog', 'bad-config'],
      involves: ['cron', 'app'],
      repair: {
        goal: 'Scheduled jobs do their work without piling up',
        isDone: (world, since) => shortfall(world, since) === undefined,
        shortfall: (world) => shortfall(world, world.now - WATCHED_MS) ?? 'no',
        returnsWithinMs: WATCHED_MS,
      },
      clues: [
        {
          command: 'free -m',
          why: 'Everything is slow at once, so look at what everything shares.',
          finding: 'Memory is used up and the host is swapping',
          hint: 'When every route is slow, suspect the host. The graphs climb in steps.',
          sources: ['memory', '/proc/meminfo'],
          line: /Swap|swpd/,
        },
        {
          command: 'ps -eo pid,user,etime,rss,cmd --sort=-rss | head -n 9',
          why: 'Find who holds it, and for how long each has run.',
          finding: `Several copies of ${job} are running, started a minute apart`,
          hint: 'Who holds the memory, and when did each of them start?',
          sources: ['processes'],
          line: new RegExp(job),
        },
        {
          command: `grep -r -B 2 ${job} /etc/cron.d; journalctl -t ${job} -n 3`,
          why: 'Compare how often it starts with how long it takes.',
          finding: 'cron starts it every minute, and a run takes over three',
          hint: 'What starts something on the minute?',
          sources: [table],
          line: /\* \* \* \* \* deploy/,
        },
      ],
      fixHint: 'End the copies, and see that cron cannot start one while another runs. The feed is still needed.',
      fix: [
        { command: lock('-n '), why: 'With -n, a run that finds the lock taken gives up instead of queueing.' },
        { command: end, why: 'The copies that are running took no lock. The next run writes the feed anew.' },
      ],
      moves: [
        { kind: 'fix', command: `sudo sed -i 's|^\\* |*/10 |' ${table}; ${end}` },
        { kind: 'stopgap', command: end },
        { kind: 'useless', command: `${lock('')}; ${end}` },
        { kind: 'useless', command: `sudo rm ${table}; ${end}` },
      ],
      chain: [
        `${colleague} had cron start ${job} every minute. A run takes over three.`,
        'Runs that overlap slow each other, so none finishes, and each holds over a gigabyte.',
        'The host swaps and every request crawls.',
      ],
      lesson:
        'cron does not care whether the last run has ended, and overlap feeds itself: each copy slows the others. Graphs that climb in even steps are the sign. Wrap such jobs in flock -n, or use a systemd timer. Without -n the copies still pile up, only quietly.',
    };
  },
});
