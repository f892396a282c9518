import type { Sighting } from '../../evidence/notebook.ts';
import { ownerOf } from '../owners.ts';
import type { Steps, Symptom } from '../page.ts';
import type { Situation } from '../situation.ts';

const SERVICE = 'app';
const RECENT_MS = 24 * 3_600_000;
const DEPLOY = /deploy\.sh|^delegate /;
/** A heap that has grown this many times over since it was smallest is leaking. */
const GROWTH = 1.5;

type Release = Sighting<'release'>;

/** The release that is running, if it went out in the day before the page. */
export function* recentRelease(situation: Situation, why: string): Steps<Release | undefined> {
  yield* situation.look('tail -n 3 /var/log/deploy.log', why, DEPLOY);
  const latest = situation.notebook
    .known('release')
    .toSorted((a, b) => a.time - b.time)
    .at(-1);
  const age = situation.pagedAt - (latest?.time ?? 0);
  return age > 0 && age < RECENT_MS ? latest : undefined;
}

export function rollBack(situation: Situation, component: string, { version, previous }: Release): Steps {
  return situation.fix({
    run: `/home/user/scripts/deploy.sh ${previous}`,
    why: `It has grown since ${version} went out, and a restart would only buy time, so go back to ${previous}.`,
    diagnosis: { component, cause: 'memory-leak' },
    settles: 5,
  });
}

/** Once all is well, check the latest release: an outage or a restart can hide a leak for an hour. */
export function* releases(situation: Situation): Steps<Symptom[]> {
  if (!situation.service(SERVICE) || situation.failing.length > 0 || situation.seat === 'dataops') return [];
  const release = yield* recentRelease(situation, 'See whether anything was released shortly before the page.');
  if (!release) return [];
  const stats = yield* situation.look(
    `grep heap= /var/log/${SERVICE}.log | tail -n 30`,
    `${release.version} is new, so see whether the heap has been growing.`,
    DEPLOY,
  );
  const sizes = [...stats.matchAll(/heap=(\d+)MB/g)].map(([, megabytes]) => Number(megabytes));
  if (Math.max(...sizes) <= GROWTH * Math.min(...sizes)) return [];
  return [
    {
      seen: `the heap of ${SERVICE} has been growing since ${release.version} went out`,
      request: 'roll it back',
      owner: ownerOf(SERVICE),
      suspect: { component: SERVICE, cause: 'memory-leak' },
      treat: () => rollBack(situation, SERVICE, release),
    },
  ];
}
