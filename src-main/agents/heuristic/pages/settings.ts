import type { Cause } from '#shared/causes.ts';
import type { Steps } from '../page.ts';
import type { Situation } from '../situation.ts';

const MOST_RETRIES = 2;

export interface Retuning {
  name: string;
  /** The value that it should have, or undefined if the one that it has is sound. */
  better(value: number): number | undefined;
  why: string;
  cause: Cause;
}

/** Reads a service's settings, and changes one if it is unsound. */
export function* retune(situation: Situation, service: string, { name, better, why, cause }: Retuning): Steps {
  const [setting] = yield* situation.find(
    'setting',
    (fact) => fact.service === service && fact.name === name,
    `config ${service}`,
    `See what ${name} is set to.`,
  );
  const value = setting && better(Number(setting.value));
  if (value !== undefined)
    yield* situation.fix({
      run: `config ${service} ${name}=${value}`,
      why,
      diagnosis: { component: service, cause },
      settles: 10,
    });
}

/** A service is slow or swamped: look for a delay left by an experiment, then for a caller that retries too often. */
export function* relieve(situation: Situation, service: string): Steps {
  yield* situation.look(
    "grep -E '^(inject_latency_ms|retries) ' /etc/shop/*.conf",
    `Either ${service} is slow or it gets too many requests, so look for added delays and for eager retries.`,
  );
  for (const { service: owner, name, value } of situation.current('setting')) {
    const calls = situation.service(owner)?.needs.includes(service);
    if (name === 'inject_latency_ms' && Number(value) > 0)
      yield* situation.fix({
        run: `config ${owner} ${name}=0`,
        why: `${owner} is set to delay every request by ${value} ms, so take that off.`,
        diagnosis: { component: owner, cause: 'bad-config' },
        settles: 10,
      });
    if (name === 'retries' && calls && Number(value) > MOST_RETRIES)
      yield* situation.fix({
        run: `config ${owner} ${name}=1`,
        why: `${owner} retries ${value} times, which keeps ${service} overloaded, so allow one retry.`,
        diagnosis: { component: service, cause: 'overload' },
        settles: 10,
      });
  }
}
