import { IMAGE_WORKER_BYTES, imagePool } from '../../services/neighbours/image-pool.ts';
import { flagValue } from '../../services/service.ts';
import { splitQuoted } from '../../services/systemd/unit-file.ts';
import { MIB, parseSize } from '../../text/sizes.ts';
import { MINUTE } from '../../text/time.ts';
import { memoryOf } from '../../world/resources.ts';
import { settingOf, type Unit } from '../../world/units.ts';
import { firstHost, type World } from '../../world/world.ts';
import { defineFault, NO_PARAMS, unlessFlawed } from '../fault.ts';
import { installProgram } from '../props/install.ts';
import { SYSTEM_LOGS, UNITS } from '../props/paths.ts';
import { noting, overriding, writing } from '../props/shell-text.ts';
import { COLLEAGUES, unitAtBoot } from '../props/single-host.ts';
import { isUp } from '../signs.ts';

const unitFor = (job: string, workers: number): string => `[Unit]
Description=Convert the product photos to AVIF (takes days; resumes where it stopped)

[Service]
User=deploy
ExecStart=/usr/local/bin/${job} --workers ${workers}
Restart=on-failure
OOMPolicy=continue

[Install]
WantedBy=multi-user.target
`;

/** The most memory that the job's unit would take. */
function appetiteOf(unit: Unit | undefined): number {
  if (!unit) return 0;
  const workers = Number(flagValue(splitQuoted(settingOf(unit, 'ExecStart') ?? ''), '--workers'));
  return Math.min(workers * IMAGE_WORKER_BYTES, parseSize(settingOf(unit, 'MemoryMax') ?? '') ?? Infinity);
}

export const oomNeighbour = defineFault({
  name: 'oom_neighbour',
  fleet: 'single-host',
  params: NO_PARAMS,
  inject(stage) {
    const { host, dice } = stage;
    const job = dice.pick(['thumbnailer', 'avif-convert', 'photo-resize']);
    const colleague = dice.pick(COLLEAGUES);
    const { available, swapTotal, swapUsed } = memoryOf(host);
    const workers = Math.ceil((available + swapTotal - swapUsed + 50 * MIB) / IMAGE_WORKER_BYTES);
    const unitFile = `${UNITS}/${job}.service`;
    installProgram(stage, `/usr/local/bin/${job}`, imagePool.program);
    stage.sh(`${writing(unitFile, unitFor(job, workers))}; systemctl enable --now ${job}
      ${noting(`${colleague}: started converting the photos, should be done by Thursday`)}`);
    stage.passUntil('the kernel kills something', () => host.totals.outOfMemoryKills > 0);
    const shortfall = (later: World): string | undefined => {
      if (memoryOf(firstHost(later)).swapUsed > 0 || !isUp(later, 'postgres')) return 'memory is still short';
      return appetiteOf(unitAtBoot(later, job)) > available
        ? `${job} would take it all again at the next boot`
        : undefined;
    };
    const start = 'sudo systemctl start postgres';
    return {
      components: [host.name],
      causes: ['resource-hog'],
      involves: ['postgres', 'app'],
      repair: {
        ...unlessFlawed('The services have the memory that they need, and will keep it', shortfall),
        returnsWithinMs: MINUTE,
      },
      clues: [
        {
          command: 'systemctl status postgres',
          why: 'The database is down. Read how it ended.',
          finding: 'The kernel killed PostgreSQL for want of memory',
          hint: 'How did the database end?',
          sources: ['units', 'kernel', ...SYSTEM_LOGS],
          line: /oom-kill|Out of memory/,
        },
        {
          command: 'systemd-cgtop -m',
          why: 'The kernel picks the largest process. Add memory up by unit to find the largest user.',
          finding: `${job} holds most of the memory, spread over ${workers} processes`,
          hint: 'The victim need not be the culprit. No one process is large now; what if you add them up?',
          sources: ['processes', 'units'],
          line: new RegExp(job),
        },
        {
          command: `systemctl cat ${job}`,
          why: 'See what it is, and what holds it in.',
          finding: 'It is batch work, with no limit on its memory',
          hint: 'What is that job, and does anything limit it?',
          sources: [unitFile],
          line: /--workers/,
        },
      ],
      fixHint: `Make ${job} fit beside the shop before you start the database, or that will be killed again.`,
      fix: [
        {
          command: `sudo systemctl set-property ${job} MemoryMax=3G`,
          why: 'It applies at once and lasts. From now on the job pays for its own greed.',
        },
        { command: `sleep 2; ${start}`, why: 'There is room for it again.' },
      ],
      moves: [
        {
          kind: 'fix',
          command: `sudo sed -i 's/--workers .*/--workers 4/' ${unitFile}; sudo systemctl daemon-reload; sudo systemctl restart ${job}; ${start}`,
        },
        { kind: 'fix', command: `sudo systemctl disable --now ${job}; ${start}` },
        { kind: 'stopgap', command: `sudo systemctl stop ${job}; ${start}` },
        { kind: 'useless', command: start },
        {
          kind: 'useless',
          command: `${overriding('postgres', 'OOMScoreAdjust=-1000')}; sudo systemctl daemon-reload; ${start}`,
        },
      ],
      chain: [
        `${colleague} started ${job} with ${workers} workers and no memory limit.`,
        'Together they used up memory and swap.',
        'The OOM killer picks the largest single process, which was PostgreSQL.',
      ],
      lesson:
        'The OOM killer names its victim, not the culprit: many middling processes beat one big one. Add memory up by unit. Shielding the victim only moves the kill to the next service; put MemoryMax on the batch job, so that it is the one that suffers.',
    };
  },
});
