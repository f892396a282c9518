import { posix } from 'node:path';
import { percent } from '#shared/percent.ts';
import { fullMounts } from '../../evidence/panels.ts';
import type { Steps, Symptom } from '../page.ts';
import type { Situation } from '../situation.ts';

const LARGE_BYTES = 200 * 1024 * 1024;

function* makeRoom(situation: Situation, host: string, mount: string): Steps {
  const diagnosis = { component: host, cause: 'disk-full' } as const;
  const isLargeLog = ({ path, bytes }: { path: string; bytes: number }): boolean =>
    path.startsWith(mount) && /\.log(\.\d+)?$/.test(path) && bytes > LARGE_BYTES;
  const logs = yield* situation.find(
    'usage',
    isLargeLog,
    situation.on(host, `sudo du -ahx ${mount} | sort -h | tail -n 8`),
    `${mount} is almost full, so find what takes the space.`,
  );
  const [largest] = logs.toSorted((a, b) => b.bytes - a.bytes);
  if (largest) {
    yield* situation.fix({
      run: situation.on(host, `sudo truncate -s 0 ${largest.path}`),
      why: `${largest.path} is the largest, and emptying a log frees its space even while it is open.`,
      diagnosis,
    });
    return;
  }
  const [holder] = yield* situation.find(
    'holder',
    ({ isDeleted }) => isDeleted,
    situation.on(host, 'sudo lsof +L1'),
    'No log accounts for it, so look for a deleted file that is still open.',
  );
  if (holder && situation.service(holder.program))
    yield* situation.fix({
      run: situation.on(host, `sudo systemctl restart ${holder.program}`),
      why: `${holder.program} keeps the deleted ${holder.path} open, and the space comes back only when it lets go.`,
      diagnosis,
    });
}

/** A disk is almost full: empty the log that fills it. A service's own volume holds data, and is left to its page. */
export function disks(situation: Situation): Symptom[] {
  const isVolume = (path: string): boolean =>
    path.startsWith('/data/') && situation.frame.services.some(({ name }) => name.startsWith(posix.basename(path)));
  return fullMounts(situation.frame)
    .filter(({ path }) => !isVolume(path))
    .map(({ host, path, used }) => ({
      seen: `${path} on ${host} is ${percent(used)} full`,
      request: 'make room without losing data',
      owner: 'dataops',
      suspect: { component: host, cause: 'disk-full' },
      treat: () => makeRoom(situation, host, path),
    }));
}
