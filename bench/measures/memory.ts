import { OUTSIDE_EPISODES } from '#shared/limits.ts';
import { OutsideEpisodes } from '../../src-main/api/outside/episodes.ts';
import { OpenEnvDesk } from '../../src-main/api/outside/openenv/desk.ts';
import { Workspace } from '../../src-main/api/workspace.ts';
import { DRILLS, LOOKING } from '../episodes.ts';
import type { Measure } from '../figure.ts';
import { inNewHome } from '../product.ts';

const MB = 1_000_000;

/** Each episode has a seed, and so a past, of its own. */
export const measure: Measure = () =>
  inNewHome((home) => {
    const workspace = new Workspace(home);
    const outside = new OutsideEpisodes(workspace);
    const desk = new OpenEnvDesk(outside, 'many');
    const ids = Object.values(DRILLS);
    for (let seed = 1; outside.size < OUTSIDE_EPISODES; seed++) {
      desk.reset({ task_id: ids[seed % ids.length], seed, episode_id: `episode ${seed}` });
      for (const line of LOOKING) desk.step(line);
    }
    const value = process.memoryUsage.rss() / MB;
    outside.closeAll();
    workspace.close();
    return [{ what: 'Memory of a process with 1,024 live episodes', value, unit: 'MB', target: { atMost: 1000 } }];
  });
