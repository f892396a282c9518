import { execFileSync } from 'node:child_process';
import { OUTSIDE_EPISODES } from '#shared/limits.ts';
import { httpClient } from '../clients.ts';
import { DRILLS, LOOKING } from '../episodes.ts';
import type { Measure } from '../figure.ts';
import { inNewHome, SERVE, withServer } from '../product.ts';

const MB = 1_000_000;

const residentMb = (pid: number): number =>
  (Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' })) * 1024) / MB;

/** Each episode has a seed, and so a past, of its own. The collector makes the figure swing, so the highest counts. */
export const measure: Measure = () =>
  inNewHome((home) =>
    withServer(SERVE, home, async ({ url, pid }) => {
      const client = httpClient(url);
      const ids = Object.values(DRILLS);
      let value = 0;
      for (let seed = 1; seed <= OUTSIDE_EPISODES; seed++) {
        await client.reset({ task_id: ids[seed % ids.length], seed, episode_id: `episode ${seed}` });
        for (const line of LOOKING) await client.step(line);
        if (seed % 8 === 0) value = Math.max(value, residentMb(pid));
      }
      client.close();
      return [{ what: 'Memory of a server with 1,024 live episodes', value, unit: 'MB', target: { atMost: 1000 } }];
    }),
  );
