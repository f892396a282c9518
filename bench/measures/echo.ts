import type { Measure } from '../figure.ts';
import { inNewHome, reportOfWindow } from '../product.ts';
import { median, percentile } from '../timing.ts';

export const measure: Measure = async () => {
  const { handled, shown } = await inNewHome((home) =>
    reportOfWindow<Record<'handled' | 'shown', number[]>>('echo.js', home),
  );
  const what = 'Key to echo during a match and training';
  return [
    { what: `${what}, median`, value: median(shown), unit: 'ms' },
    { what: `${what}, 99th percentile`, value: percentile(shown, 0.99), unit: 'ms', target: { atMost: 16 } },
    { what: 'The same without the wait for a frame, 99th percentile', value: percentile(handled, 0.99), unit: 'ms' },
  ];
};
