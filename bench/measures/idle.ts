import type { Measure } from '../figure.ts';
import { inNewHome, reportOfWindow } from '../product.ts';

export const measure: Measure = async () => {
  const share = await inNewHome((home) => reportOfWindow<number>('idle.js', home));
  return [
    { what: 'CPU of the idle app with a paused drill', value: 100 * share, unit: '% of a core', target: { atMost: 1 } },
  ];
};
