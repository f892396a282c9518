import { MINUTE } from '../../text/time.ts';
import { firstHost, type World } from '../../world/world.ts';
import { hasDumpSince } from '../database/dumps.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';
import { SYSTEM_LOGS } from '../props/paths.ts';

const SCRIPT = '/usr/local/bin/backup.sh';
const SOURCE = '/home/user/scripts/backup.sh';
const PERIOD_MS = 15 * MINUTE;

const hasBackupSince = (world: World, since: number): boolean => hasDumpSince(firstHost(world), since);

export const missingScript = defineFault({
  name: 'missing_script',
  fleet: 'single-host',
  params: NO_PARAMS,
  inject(stage) {
    stage.traceSudo('deploy', '/usr/bin/rm -rf /usr/local/bin');
    stage.sh('rm -rf /usr/local/bin');
    stage.passUntilFiring('BackupStale');
    return {
      components: ['cron', stage.host.name],
      causes: ['missing-file'],
      involves: ['cron'],
      repair: {
        goal: 'A real backup is made by itself, on its schedule',
        isDone: hasBackupSince,
        isRelieved: hasBackupSince,
        shortfall: () => 'a whole period passed with no new, complete dump',
        returnsWithinMs: PERIOD_MS,
      },
      clues: [
        {
          command: 'sudo crontab -l',
          why: 'Find out how the backup is meant to run.',
          finding: `root's crontab runs ${SCRIPT}`,
          hint: 'The backup is a scheduled job. Each user has a table of their own.',
          sources: ['crontab', '/var/spool/cron/', '/var/log/cron.log', ...SYSTEM_LOGS],
          line: /\/usr\/local\/bin\/backup\.sh/,
        },
        {
          command: 'grep backup /var/log/cron.log | tail -n 4',
          why: 'See what happened when cron tried.',
          finding: 'The script is not there',
          hint: 'cron has been trying. Where does the output of the job go?',
          sources: ['/var/log/cron.log'],
          line: /backup\.sh: (not found|No such file)/,
        },
        {
          command: `cat ${SOURCE}`,
          why: 'Look for the original, and read it before you run it as root.',
          finding: `${SOURCE} is the original`,
          hint: 'An empty script would quieten the log and back up nothing. Is the real one kept anywhere on this host?',
          sources: [SOURCE],
          line: /pg_dump/,
        },
      ],
      fixHint: 'Put the real script back where cron looks for it, executable. Its directory is gone too.',
      fix: [
        {
          command: `sudo install -D -m 755 ${SOURCE} ${SCRIPT}`,
          why: 'Restore the script, with its directory and its mode.',
        },
        {
          command: `sudo ${SCRIPT} && zcat "$(ls -t /var/backups/db/*.gz | head -n 1)" | tail -n 6`,
          why: 'Take a backup now, and check that it is whole.',
        },
      ],
      moves: [
        { kind: 'fix', command: `sudo crontab -l | sed 's|${SCRIPT}|bash ${SOURCE}|' | sudo crontab -` },
        { kind: 'stopgap', command: `sudo bash ${SOURCE}` },
        { kind: 'useless', command: `sudo mkdir -p /usr/local/bin && sudo touch ${SCRIPT} && sudo chmod +x ${SCRIPT}` },
        { kind: 'useless', command: `sudo mkdir -p /usr/local/bin && sudo cp ${SOURCE} ${SCRIPT}` },
        { kind: 'useless', command: "sudo sh -c 'touch /var/backups/db/*'" },
      ],
      chain: [
        'A tidy-up removed /usr/local/bin, with the backup script in it.',
        'cron still starts the job every quarter of an hour, and the shell finds nothing to run.',
        'No backup has been made since, and nothing a customer sees would show it.',
      ],
      lesson:
        'A job that was started is not a job that worked. Alert on the age of the result, as here, and count a backup only once you have looked inside it.',
    };
  },
});
