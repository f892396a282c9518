import type { ServiceHealth } from '#shared/panels.ts';
import { ownerOf } from '../owners.ts';
import type { Steps, Symptom } from '../page.ts';
import type { Situation } from '../situation.ts';
import { isShop } from './health-checks.ts';
import { relieve } from './settings.ts';
import { unitOf } from './units.ts';

/** Restarting these can lose writes or move a leader, so it is never done on a guess. */
const STATEFUL = /^(?:postgres|redis|ledger|patroni|namenode)/;

function* guess(situation: Situation, { name, host }: ServiceHealth): Steps {
  const unit = unitOf(name);
  if (isShop(situation)) yield* relieve(situation, name);
  yield* situation.look(
    situation.on(host, `journalctl -u ${unit} -n 10`),
    `No page fits, so read what ${name} last said.`,
    /systemctl restart/,
  );
  if (!STATEFUL.test(name) && !situation.hasRun(new RegExp(`systemctl restart ${unit}\\b`)))
    yield* situation.fix({
      run: situation.on(host, `sudo systemctl restart ${unit}`),
      why: `Nothing explains it and ${name} holds no data, so try one restart.`,
      settles: 10,
    });
}

/** Something fails and no other page says why: take the deepest failing service. */
export function lastResort(situation: Situation): Symptom[] {
  return situation.failing.slice(0, 1).map((service) => ({
    seen: `${service.name} is the deepest service that fails, and I cannot see why`,
    request: 'take a closer look',
    owner: ownerOf(service.name),
    suspect: { component: service.name, cause: 'hung' },
    treat: () => guess(situation, service),
  }));
}
