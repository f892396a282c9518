import type { Measure } from '../figure.ts';
import { inNewHome, reportOfWindow } from '../product.ts';
import { median } from '../timing.ts';

export const measure: Measure = async () => {
  const launches = await inNewHome((home) => reportOfWindow<{ listMs: number; promptMs: number }[]>('launch.js', home));
  return [
    { what: 'Launch to the list of drills', value: median(launches.map(({ listMs }) => listMs)) / 1000, unit: 's' },
    {
      what: 'Launch to a prompt that takes keys',
      value: median(launches.map(({ promptMs }) => promptMs)) / 1000,
      unit: 's',
      target: { atMost: 2 },
    },
  ];
};
