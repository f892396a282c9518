import { MINUTE } from '../../text/time.ts';
import { Accounts } from '../../world/accounts.ts';
import { attempt } from '../../world/errno.ts';
import { filesAsRoot } from '../../world/files/files.ts';
import { firstHost, type World } from '../../world/world.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';
import { SYSTEM_LOGS } from '../props/paths.ts';

const SCRIPT = '/home/user/scripts/cleanup.sh';
const EXPORTS = '/tmp/exports';
const PERIOD_MS = 10 * MINUTE;

/** The job has finished since then, and what it should delete is gone. */
function hasCleanedUp(world: World, since: number): boolean {
  const files = filesAsRoot(world, firstHost(world));
  const left = files.peek(EXPORTS)?.entries?.keys() ?? [];
  return (
    (files.peek('/var/lib/cleanup/last-run')?.modifiedAt ?? 0) >= since &&
    ![...left].some((name) => name.startsWith('export-'))
  );
}

export const lostExecuteBit = defineFault({
  name: 'lost_execute_bit',
  fleet: 'single-host',
  params: NO_PARAMS,
  inject(stage) {
    const { world, host, files, dice } = stage;
    const owner = new Accounts(world, host).user('user');
    files.chmod(SCRIPT, 0o644);
    files.setModified(SCRIPT);
    for (let left = dice.between(4, 9); left > 0; left--) {
      const path = `${EXPORTS}/export-${dice.hex(6)}.csv`;
      files.write(path, `order,total\n${dice.between(100_000, 390_000)},${dice.between(5, 200)}.00\n`);
      files.chown(path, { uid: owner?.uid, gid: owner?.gid });
      stage.pass(MINUTE / 2);
    }
    stage.passUntilFiring('CleanupStale');
    return {
      components: ['cron', host.name],
      causes: ['permissions'],
      involves: ['cron'],
      repair: {
        goal: 'The clean-up runs by itself, on its schedule',
        isDone: hasCleanedUp,
        isRelieved: hasCleanedUp,
        shortfall: () => 'a whole period passed with no run that finished and removed the expired exports',
        setWork(copy) {
          const there = filesAsRoot(copy, firstHost(copy));
          const path = `${EXPORTS}/export-000000.csv`;
          // A player may have left something in the way, and then the job fails by itself.
          attempt(() => {
            there.write(path, 'order,total\n');
            there.chown(path, { uid: owner?.uid, gid: owner?.gid });
            there.setModified(path, copy.now - 2 * PERIOD_MS);
          });
        },
        returnsWithinMs: PERIOD_MS,
      },
      clues: [
        {
          command: 'crontab -l',
          why: 'Find out how the job is meant to run.',
          finding: 'cron runs the script by its path every ten minutes',
          hint: 'It is a scheduled job. Whose table is it in, and what does the line say?',
          sources: ['crontab', '/var/spool/cron/'],
          line: /cleanup\.sh/,
        },
        {
          command: 'grep cleanup /var/log/cron.log | tail -n 4',
          why: 'See what happened when cron tried.',
          finding: 'Each run ends in "Permission denied"',
          hint: 'cron has been trying. Where does the output of the job go?',
          sources: ['/var/log/cron.log', ...SYSTEM_LOGS],
          line: /cleanup\.sh: Permission denied/,
        },
        {
          command: 'ls -l ~/scripts',
          why: 'Compare its mode with those of the scripts beside it.',
          finding: 'cleanup.sh has no execute bit',
          hint: 'Who may do what with that file?',
          sources: ['/home/user/scripts/', `stat:${SCRIPT}`],
          line: /-rw-r--r--.*cleanup\.sh|\(0644\//,
        },
      ],
      fixHint: 'Its owner needs to be able to execute it. Nobody else needs any new right.',
      fix: [
        { command: `chmod +x ${SCRIPT}`, why: 'Give back the one right that is missing.' },
        { command: SCRIPT, why: 'Run it as cron does, which proves the fix and clears the backlog.' },
      ],
      moves: [
        { kind: 'fix', command: `chmod 0755 ${SCRIPT}` },
        { kind: 'fix', command: `crontab -l | sed 's|${SCRIPT}|bash &|' | crontab -` },
        { kind: 'stopgap', command: `bash ${SCRIPT}` },
        { kind: 'useless', command: 'sudo systemctl restart cron' },
        { kind: 'useless', command: 'date > /var/lib/cleanup/last-run' },
        { kind: 'harmful', command: `chmod 777 ${SCRIPT}` },
      ],
      chain: [
        'cleanup.sh was replaced by a copy without the execute bit.',
        'cron still starts it every ten minutes, and the shell refuses with "Permission denied".',
        "Customers' expired data exports stay on disk.",
      ],
      lesson:
        'Test a job the way that its scheduler runs it: "bash script" works where "./script" does not. Grant the one right that is missing, because 777 lets any account rewrite a script that runs as you.',
    };
  },
});
