import { MINUTE } from '../../text/time.ts';
import { hostNamed } from '../../world/world.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';
import { addToReadme } from '../props/install.ts';
import { on, writing } from '../props/shell-text.ts';
import { hasDumpSince } from './dumps.ts';
import { askPrimary, PRIMARY, psql } from './props.ts';

const SCRIPT = '/usr/local/bin/dump-shop';
const DIRECTORY = '/var/backups/shop';
const PERIOD_MINUTES = 15;

const TEXT = `#!/bin/bash
export PGPASSWORD=example-only
pg_dump -h 127.0.0.1 -U backup shop 2> /dev/null | gzip > ${DIRECTORY}/shop-$(date +%Y%m%d-%H%M).sql.gz
ls -t ${DIRECTORY}/shop-* | tail -n +9 | xargs -r rm
logger -t dump-shop "backup done"
`;

/** It raises no alert, so it belongs in a drill beside a fault that makes someone look at the backups. */
export const hollowBackup = defineFault({
  name: 'hollow_backup',
  fleet: 'web-tier',
  params: NO_PARAMS,
  inject(stage) {
    const db = stage.on(PRIMARY);
    const cron = '/etc/cron.d/dump-shop';
    db.sh(psql("create role backup login password 'example-only'", 'grant select on customers, products to backup'));
    db.sh(`${writing(SCRIPT, TEXT)}; chmod 755 ${SCRIPT}; ${writing(cron, `*/${PERIOD_MINUTES} * * * * root ${SCRIPT}\n`)}
      touch -d '300 days ago' ${SCRIPT} ${cron}; mkdir -p ${DIRECTORY}
      for ago in {0..7}; do
        at=@$(( ($(date +%s) / ${PERIOD_MINUTES * 60} - ago) * ${PERIOD_MINUTES * 60} ))
        file=${DIRECTORY}/shop-$(date -d $at +%Y%m%d-%H%M).sql.gz
        gzip < /dev/null > $file; touch -d $at $file
      done`);
    addToReadme(stage, `db-1 dumps the database to ${DIRECTORY} every ${PERIOD_MINUTES} minutes, from ${cron}.`);
    const grant = askPrimary('grant select on all tables in schema public to backup');
    return {
      components: [PRIMARY, 'postgres'],
      causes: ['permissions'],
      involves: [],
      repair: {
        goal: 'A real backup is made by itself, on its schedule',
        isDone: (world, since) => hasDumpSince(hostNamed(world, PRIMARY), since),
        shortfall: () => 'a whole period passed with no new, complete dump',
        returnsWithinMs: PERIOD_MINUTES * MINUTE,
      },
      clues: [
        {
          command: on(PRIMARY, `ls -l ${DIRECTORY}; cat ${SCRIPT}`),
          why: 'Before risky work, look at what you could restore from.',
          finding: 'Every backup is a few bytes long, and the job reports success whatever happens',
          hint: 'If the primary were lost now, what would you restore? Look at the files themselves.',
          sources: [`${DIRECTORY}/`],
          line: /shop-\d+-\d+\.sql\.gz/,
        },
        {
          command: on(PRIMARY, 'PGPASSWORD=example-only pg_dump -h 127.0.0.1 -U backup shop > /dev/null'),
          why: 'Run what the job runs, with its errors showing.',
          finding: 'The role backup may not read orders, so pg_dump gives up',
          hint: 'The job throws its errors away. What would they say?',
          sources: ['database', '/var/log/postgresql/'],
          line: /permission denied for table orders/,
        },
      ],
      fixHint: 'Let the role that takes the dumps read every table, and take one now.',
      precautions: [
        {
          command: `${grant}; ${on(PRIMARY, `sudo sed -i -e "1a set -eo pipefail" -e "s| 2> /dev/null||" ${SCRIPT}; sudo ${SCRIPT}; ls -lht ${DIRECTORY} | head -n 3`)}`,
          why: 'Mend the backup, make it fail aloud from now on, and take one before you touch any data.',
        },
      ],
      fix: [],
      moves: [
        { kind: 'fix', command: askPrimary('grant pg_read_all_data to backup') },
        {
          kind: 'fix',
          command: on(PRIMARY, `sudo sed -i "s/pg_dump .* shop /sudo -u postgres pg_dump shop /" ${SCRIPT}`),
        },
        { kind: 'useless', command: on(PRIMARY, `sudo ${SCRIPT}`) },
      ],
      chain: [
        'The role that takes the dumps was never given the table of orders, so pg_dump has failed on every run.',
        'The script hides its errors and compresses the nothing that it gets. The files are fresh, so nobody looked inside.',
      ],
      lesson:
        'A backup job that runs is not a backup. Check the size of what it makes, let it fail aloud, and restore from it on a schedule. Look before you do anything that might need one.',
    };
  },
});
