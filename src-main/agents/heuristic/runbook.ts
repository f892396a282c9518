import type { Page, Steps, Symptom } from './page.ts';
import { changes } from './pages/changes.ts';
import { disks } from './pages/disks.ts';
import { hdfs } from './pages/hdfs.ts';
import { healthChecks } from './pages/health-checks.ts';
import { lastResort } from './pages/last-resort.ts';
import { ledger } from './pages/ledger.ts';
import { locks } from './pages/locks.ts';
import { logins } from './pages/logins.ts';
import { memory } from './pages/memory.ts';
import { obstacles } from './pages/obstacles.ts';
import { proxy } from './pages/proxy.ts';
import { quietAlerts } from './pages/quiet-alerts.ts';
import { releases } from './pages/releases.ts';
import { routes } from './pages/routes.ts';
import { scheduledJobs } from './pages/scheduled-jobs.ts';
import { sessionStore } from './pages/session-store.ts';
import { standby } from './pages/standby.ts';
import { units } from './pages/units.ts';
import type { Situation } from './situation.ts';

/** From the ground up, since a service cannot be mended on a broken network or a full disk. Tickets come last. */
const PAGES: readonly Page[] = [
  routes,
  memory,
  disks,
  obstacles,
  units,
  ledger,
  hdfs,
  sessionStore,
  locks,
  standby,
  changes,
  proxy,
  healthChecks,
  scheduledJobs,
  logins,
  releases,
  quietAlerts,
];

/** After a change, failures that no page explains are given this long to die down. */
const AFTERMATH_MS = 30_000;

/** What is wrong now, in the order in which to treat it. */
export function* triage(situation: Situation): Steps<Symptom[]> {
  const symptoms: Symptom[] = [];
  for (const page of PAGES) {
    const found = page(situation);
    symptoms.push(...(Array.isArray(found) ? found : yield* found));
  }
  const isSettled = situation.at - (situation.lastChange?.at ?? Number.NEGATIVE_INFINITY) >= AFTERMATH_MS;
  return isSettled && symptoms.every(({ lingers }) => lingers) ? [...lastResort(situation), ...symptoms] : symptoms;
}

/** Whether a symptom must wait for another: its service needs the other's. The front door needs all, and waits for none. */
export function follows(situation: Situation, symptom: Symptom, other: Symptom): boolean {
  const { component } = symptom.suspect;
  if (!situation.frame.services.some(({ needs }) => needs.includes(component))) return false;
  const needed = new Set(situation.service(component)?.needs);
  for (const name of needed) for (const need of situation.service(name)?.needs ?? []) needed.add(need);
  return needed.has(other.suspect.component);
}
