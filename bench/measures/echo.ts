import type { Measure } from '../figure.ts';
import { inNewHome, reportOfWindow } from '../product.ts';
import { median, percentile } from '../timing.ts';

export const measure: Measure = async () => {
  const echoes = await inNewHome((home) => reportOfWindow<number[]>('echo.js', home));
  const what = 'Key to echo during a match and training';
  return [
    { what: `${what}, median`, value: median(echoes), unit: 'ms' },
    { what: `${what}, 99th percentile`, value: percentile(echoes, 0.99), unit: 'ms', target: { atMost: 16 } },
  ];
};
