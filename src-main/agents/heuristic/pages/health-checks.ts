import type { Health } from '../../evidence/service-readers.ts';
import { ownerOf } from '../owners.ts';
import type { Steps, Symptom } from '../page.ts';
import type { Situation } from '../situation.ts';
import type { Complaint } from './complaints.ts';
import { relieve } from './settings.ts';
import { DATA_COMPLAINTS } from './shop-data.ts';
import { EDGE_COMPLAINTS } from './shop-edge.ts';

const OVERLOAD: Complaint = {
  says: /^overloaded/,
  cause: 'overload',
  request: 'find what slows it or floods it',
  remedy: ({ situation, service }) => relieve(situation, service),
};

const COMPLAINTS = [...EDGE_COMPLAINTS, ...DATA_COMPLAINTS, OVERLOAD];
/** The database has no health check, so this is heard from its users, which are only degraded. */
const LOCKED = /^sqlite: database is locked/;

/** Only the shop has `status`, and only there does a load balancer show on the panels. */
export const isShop = (situation: Situation): boolean => situation.service('loadbalancer') !== undefined;

function symptomsOf(situation: Situation, health: Health): Symptom[] {
  const { service, detail } = health;
  const complaint = COMPLAINTS.find(({ says }) => says.test(detail));
  if (!complaint) return [];
  const diagnosis = { component: service, cause: complaint.cause };
  const found = complaint.says.exec(detail)?.slice(1) ?? [];
  return [
    {
      seen: `${service} says "${detail}"`,
      request: complaint.request,
      owner: LOCKED.test(detail) ? 'dataops' : ownerOf(service),
      suspect: diagnosis,
      treat: () => complaint.remedy({ ...health, situation, diagnosis }, ...found),
    },
  ];
}

/** A service of the shop is unwell: read every health check, and treat those with a problem of their own, deepest first. */
export function* healthChecks(situation: Situation): Steps<Symptom[]> {
  const ailing = situation.failing.filter(({ status }) => status === 'degraded');
  if (!isShop(situation) || ailing.length === 0) return [];
  const checks = new Map(situation.current('health').map((health) => [health.service, health]));
  if (!ailing.every(({ name }) => checks.has(name)))
    yield* situation.look(
      'status',
      'Ask every service how it is, to tell those with a problem of their own from their callers.',
    );
  const reports = ailing.flatMap(({ name }) => checks.get(name) ?? []);
  // Payment is the database's writer, so it speaks for the others.
  const locked = reports.filter(({ detail }) => LOCKED.test(detail));
  const writer = locked.find(({ service }) => service === 'payment') ?? locked[0];
  const unhealthy = reports.filter(({ status }) => status === 'unhealthy');
  return [...(writer ? [writer] : []), ...unhealthy].flatMap((health) => symptomsOf(situation, health));
}
