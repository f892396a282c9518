import { hasCommand } from '../../scripts/setup/system.js';
import type { Measure } from '../figure.ts';
import { BROWNOUT, inNewHome, reportOf } from '../product.ts';
import { wallMs } from '../timing.ts';

const EVAL = [...BROWNOUT, 'eval', '--agent', 'heuristic', '--drills', 'single-host', '--seeds', '1-6', '--json'];

/** Without `taskset`, the collector and the compiler still run on the other cores. */
const on = (cores: number): string[] =>
  hasCommand('taskset') ? ['taskset', '--cpu-list', `0-${cores - 1}`, ...EVAL] : [...EVAL, '--threads', `${cores}`];

function episodesASecond(cores: number): Promise<number> {
  return inNewHome(async (home) => {
    let episodes = 0;
    const ms = await wallMs(() => {
      ({ episodes } = reportOf<{ episodes: number }>(on(cores), home));
    });
    return (1000 * episodes) / ms;
  });
}

export const measure: Measure = async () => {
  const one = await episodesASecond(1);
  const two = await episodesASecond(2);
  return [
    { what: 'Episodes of `brownout eval` on one core', value: one, unit: 'a second' },
    { what: '`brownout eval` on two cores against one', value: two / one, unit: 'times', target: { atLeast: 1.7 } },
  ];
};
