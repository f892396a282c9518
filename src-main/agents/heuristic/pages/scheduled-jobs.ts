import { posix } from 'node:path';
import type { Steps, Symptom } from '../page.ts';
import type { Situation } from '../situation.ts';

const as = (user: string): string => (user === 'root' ? 'sudo' : `sudo -u ${user}`);

function* restore(situation: Situation, script: string): Steps {
  const found = yield* situation.look(
    `find /home /opt -name ${posix.basename(script)} -type f 2>/dev/null`,
    `${script} is gone, so look for the original.`,
  );
  const [source] = /^\/\S+$/m.exec(found) ?? [];
  if (!source) return;
  const text = yield* situation.look(`cat ${source}`, 'Read it before it is run with more rights than it has now.');
  if (text.startsWith('#!'))
    yield* situation.fix({
      run: `sudo install -D -m 755 ${source} ${script}`,
      why: 'Put it back where cron looks for it, with its directory and its mode.',
      diagnosis: { component: 'cron', cause: 'missing-file' },
    });
}

function* mendJob(situation: Situation, word: string): Steps {
  const isIt = ({ script, user }: { script: string; user: string }): boolean => script.includes(word) && user !== '';
  if (!situation.notebook.known('cronJob').some(isIt))
    yield* situation.look(
      `grep ${word} /var/log/cron.log | tail -n 4`,
      `The ${word} is a scheduled job, so see what happened when cron last tried it.`,
    );
  if (!situation.notebook.known('cronJob').some(isIt))
    yield* situation.look('sudo crontab -l', "The log does not name it, so read root's crontab.");
  const job = situation.notebook.known('cronJob').find(isIt);
  if (!job) return;
  const { script, user } = job;
  const [file] = yield* situation.find(
    'file',
    ({ path }) => path === script,
    `ls -l ${script}`,
    'Check that the script is there, and that it may be run.',
  );
  if (!file) yield* restore(situation, script);
  else if (file.mode[3] !== 'x')
    yield* situation.fix({
      run: `${as(file.owner)} chmod +x ${script}`,
      why: 'It has no execute bit, so give back that one right and no other.',
      diagnosis: { component: 'cron', cause: 'permissions' },
    });
  else
    yield* situation.fix({
      run: `${as(user)} ${script}`,
      why: 'Run it as cron does, which proves that it works and catches up.',
      settles: 2,
    });
}

/** An alert named after a job says that its result is stale: find the job, and see whether its script can run. */
export function scheduledJobs(situation: Situation): Symptom[] {
  return situation.frame.alerts
    .filter(({ name }) => name.endsWith('Stale'))
    .map(({ name, summary }) => ({
      seen: `${name} is firing (${summary})`,
      request: 'find out why cron cannot run the job',
      owner: 'dataops',
      suspect: { component: 'cron', cause: 'missing-file' },
      treat: () => mendJob(situation, name.replace(/Stale$/, '').toLowerCase()),
    }));
}
