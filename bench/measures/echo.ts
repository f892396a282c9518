import type { Measure } from '../figure.ts';
import { inNewHome, reportOfWindow } from '../product.ts';
import { median, percentile } from '../timing.ts';

export const measure: Measure = async () => {
  const { waits, shown } = await inNewHome((home) =>
    reportOfWindow<Record<'waits' | 'shown', number[]>>('echo.js', home),
  );
  const what = 'Key to echo during a match and training';
  return [
    { what: `${what}, median`, value: median(shown), unit: 'ms' },
    { what: `${what}, 99th percentile`, value: percentile(shown, 0.99), unit: 'ms', target: { atMost: 16 } },
    { what: 'Of that, until the page hears of the key, 99th percentile', value: percentile(waits, 0.99), unit: 'ms' },
  ];
};
