import { DRILLS, scenarioOf, startEpisode } from '../episodes.ts';
import type { Measure } from '../figure.ts';
import { cpuMs, warmMedian } from '../timing.ts';

const target = { atMost: 5 };

export const measure: Measure = () =>
  Object.entries(DRILLS).flatMap(([fleet, id]) => {
    const played = scenarioOf(id);
    const fresh = warmMedian(15, (seed) => cpuMs(() => startEpisode(scenarioOf(id, seed + 2))));
    const again = warmMedian(30, () => cpuMs(() => startEpisode(played)));
    return [
      { what: `Start on ${fleet}, playing the past of a new seed`, value: fresh, unit: 'ms', target },
      { what: `Start on ${fleet}, from a past that was kept`, value: again, unit: 'ms', target },
    ];
  });
