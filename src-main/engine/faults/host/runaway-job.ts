import { MIB } from '../../text/sizes.ts';
import { Accounts } from '../../world/accounts.ts';
import { addProcess } from '../../world/processes.ts';
import { memoryOf } from '../../world/resources.ts';
import { firstHost } from '../../world/world.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';

const SCRIPTS = ['sales_report', 'rebuild_thumbnails', 'export_orders'];

export const runawayJob = defineFault({
  name: 'runaway_job',
  fleet: 'single-host',
  params: NO_PARAMS,
  prepare({ world, host, files, dice }) {
    const script = `/home/deploy/${dice.pick(SCRIPTS)}.py`;
    const accounts = new Accounts(world, host);
    const owner = accounts.user('deploy');
    files.write(script, '"""A one-off. Loads everything into memory; safe to stop and run again."""\n');
    files.chown(script, { uid: owner?.uid, gid: owner?.gid });
    addProcess(world, host, host.processes.get(1), {
      role: 'scenery',
      name: 'python3',
      title: `python3 ${script} --since 2019-01-01`,
      cwd: '/home/deploy',
      cpu: 0.97,
      // It fits, with room to spare, until the page is near.
      memoryBytes: memoryOf(host).available - 1200 * MIB,
      ...(owner && accounts.credentials(owner)),
    });
  },
  inject({ host, dice }) {
    const job = [...host.processes.values()].findLast((process) => process.name === 'python3');
    if (!job) throw new Error('the job ended before the drill began');
    const { pid } = job;
    const script = job.title.split(' ')[1];
    job.memoryBytes += dice.between(1900, 2100) * MIB;
    return {
      components: [host.name],
      causes: ['resource-hog'],
      involves: [],
      repair: {
        goal: 'The services have the memory that they need',
        isDone: (world) => !firstHost(world).processes.has(pid),
      },
      clues: [
        {
          command: 'ps aux --sort=-rss | head -n 4',
          why: 'Memory is short too. Find who holds it.',
          finding: `A one-off job, ${script}, holds most of the memory`,
          hint: 'Is there room in memory for everything that should be running? Who has it?',
          sources: ['processes'],
          line: /python3/,
        },
      ],
      fixHint: 'That job is no part of the shop, and can be run again later.',
      fix: [
        {
          command: `sudo kill ${pid}`,
          why: 'It is a one-off that can be run again. With it there, the services would swap.',
        },
      ],
      moves: [],
      chain: [
        `Someone left ${script} running, and it loads years of data into memory.`,
        'With the services up, the host swaps and every request crawls.',
      ],
      lesson:
        'Batch work on a serving host needs a memory limit. After one fix, look at the graphs again: a second fault can hide behind the first.',
    };
  },
});
