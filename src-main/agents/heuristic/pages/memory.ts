import { percent } from '#shared/percent.ts';
import type { ProcessFact } from '../../evidence/host-readers.ts';
import { ownerOf } from '../owners.ts';
import type { Steps, Symptom } from '../page.ts';
import type { Situation } from '../situation.ts';
import { recentRelease, rollBack } from './releases.ts';

const TIGHT = 0.75;
/** In percent of the host's memory. */
const OUTSIZED = 30;

function* reclaim(situation: Situation, service: string): Steps {
  const release = yield* recentRelease(
    situation,
    `Growth like this often comes with a release, so see when ${service} last had one.`,
  );
  if (release) yield* rollBack(situation, service, release);
  else
    yield* situation.fix({
      run: `sudo systemctl restart ${service}`,
      why: 'No release explains it, so get the memory back with a restart.',
      diagnosis: { component: service, cause: 'memory-leak' },
      settles: 5,
    });
}

function symptomOf(situation: Situation, host: string, { pid, user, memory, command }: ProcessFact): Symptom {
  if (situation.service(user))
    return {
      seen: `${user} holds ${memory}% of the memory on ${host}`,
      request: 'find out why it grew, and roll back if a release did it',
      owner: ownerOf(user),
      suspect: { component: user, cause: 'memory-leak' },
      treat: () => reclaim(situation, user),
    };
  const diagnosis = { component: host, cause: 'resource-hog' } as const;
  return {
    seen: `pid ${pid} (${command}) holds ${memory}% of the memory on ${host}`,
    request: 'stop that job',
    owner: 'dataops',
    suspect: diagnosis,
    treat: () =>
      situation.fix({
        run: situation.on(host, `sudo -u ${user} kill ${pid}`),
        why: `It is a job of ${user}'s and no service, and it starves the services, so ask it to end.`,
        diagnosis,
      }),
  };
}

/** Memory is tight: find the largest process. Roll a service back, and end anything else. */
export function* memory(situation: Situation): Steps<Symptom[]> {
  const symptoms: Symptom[] = [];
  for (const { name, memory: used } of situation.frame.hosts.filter((host) => host.memory > TIGHT)) {
    const [largest] = yield* situation.find(
      'process',
      (process) => process.host === name && process.memory > OUTSIZED,
      situation.on(name, 'ps aux --sort=-rss | head -n 4'),
      `Memory on ${name} is ${percent(used)} used, so see what holds it.`,
    );
    if (largest) symptoms.push(symptomOf(situation, name, largest));
  }
  return symptoms;
}
