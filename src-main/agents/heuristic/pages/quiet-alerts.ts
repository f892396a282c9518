import type { Steps, Symptom } from '../page.ts';
import type { Situation } from '../situation.ts';

/** A second source for what an alert claims, by the words in its name. */
const CROSS_CHECKS: readonly (readonly [RegExp, (situation: Situation) => string])[] = [
  [/Memory/, () => 'free -h; vmstat 1 3'],
  [/Error/, () => 'tail -n 8 /var/log/nginx/*.log'],
  [/DatabaseHost/, (situation) => situation.on(situation.service('postgres')?.host ?? '', 'uptime; pg_isready')],
];

/** An alert fires and every service is well: hold it against a second source before calling it false. */
export function* quietAlerts(situation: Situation): Steps<Symptom[]> {
  if (situation.failing.length > 0 || situation.lastChange) return [];
  for (const { name } of situation.frame.alerts) {
    const check = CROSS_CHECKS.find(([words]) => words.test(name))?.[1];
    if (check)
      yield* situation.look(check(situation), `Customers are served, so check ${name} against another source.`);
  }
  return [];
}
