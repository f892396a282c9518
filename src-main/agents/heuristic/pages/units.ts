import type { ServiceHealth } from '#shared/panels.ts';
import { ownerOf } from '../owners.ts';
import type { Steps, Symptom } from '../page.ts';
import type { Situation } from '../situation.ts';
import { holdBacklog } from './job-queue.ts';

/** The panels add a datacenter or a number to a unit's name, and call PostgreSQL by its job. */
export const unitOf = (service: string): string =>
  service.replace(/-(?:dc\w+|\d)$/, '').replace(/^(?:ledger|replica)$/, 'postgres');

function* revive(situation: Situation, { name: component, host }: ServiceHealth): Steps {
  const unit = unitOf(component);
  const [found] = yield* situation.find(
    'unit',
    (fact) => fact.name === unit && fact.host === host,
    situation.on(host, `systemctl status ${unit}`),
    `${component} does not answer, so ask systemd what became of it.`,
  );
  if (!found) return;
  if (found.state === 'active') {
    yield* situation.look(situation.on(host, 'ss -ltn'), 'systemd says that it runs, so see whether its port is open.');
    yield* situation.fix({
      run: situation.on(host, `sudo systemctl restart ${unit}`),
      why: `${component} is running but serves nobody, and a new process will open its port again.`,
      diagnosis: { component, cause: 'hung' },
      settles: 5,
    });
    return;
  }
  const wasStopped = found.state === 'inactive';
  const failure = found.detail.includes('oom-kill') ? 'overload' : 'crashed';
  yield* holdBacklog(situation, component);
  yield* situation.fix({
    run: situation.on(host, `sudo systemctl start ${unit}`),
    why: `${component} ${wasStopped ? 'was stopped' : `failed (${found.detail})`} and nothing brought it back, so start it.`,
    diagnosis: { component, cause: wasStopped ? 'stopped' : failure },
    settles: 5,
  });
}

/** A service does not answer its probe: read how it ended, and start it. */
export function units(situation: Situation): Symptom[] {
  return situation.failing
    .filter(({ status }) => status === 'down')
    .map((service) => ({
      seen: `${service.name} does not answer its probe`,
      request: 'see how it ended and bring it back',
      owner: ownerOf(service.name),
      suspect: { component: service.name, cause: 'crashed' },
      treat: () => revive(situation, service),
    }));
}
