import { DRILLS, scenarioOf, startEpisode, takeSteps } from '../episodes.ts';
import type { Measure } from '../figure.ts';
import { cpuMs, warmMedian } from '../timing.ts';

const STEPS = 400;

export const measure: Measure = () =>
  Object.entries(DRILLS).map(([fleet, id]) => {
    const scenario = scenarioOf(id);
    const ms = warmMedian(12, () => {
      const episode = startEpisode(scenario);
      return cpuMs(() => takeSteps(episode, STEPS));
    });
    const atLeast = fleet === 'single-host' ? 40_000 : 14_000;
    return { what: `Steps on ${fleet}`, value: (STEPS * 1000) / ms, unit: 'a second', target: { atLeast } };
  });
