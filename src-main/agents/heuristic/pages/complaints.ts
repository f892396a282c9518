import type { Cause } from '#shared/causes.ts';
import type { Health } from '../../evidence/service-readers.ts';
import type { Diagnosis, Steps } from '../page.ts';
import type { Situation } from '../situation.ts';

/** A service that complains, as a remedy sees it. */
export interface Patient extends Health {
  situation: Situation;
  diagnosis: Diagnosis;
}

/** What to do when a health check says certain words. */
export interface Complaint {
  says: RegExp;
  cause: Cause;
  request: string;
  /** `found` holds the groups of `says`. */
  remedy(patient: Patient, ...found: string[]): Steps;
}

/** Calls one of the service's routes for operators. */
export function post({ situation, port, diagnosis }: Patient, path: string, why: string, settles = 5): Steps {
  return situation.fix({ run: `curl -sS --fail-with-body -X POST localhost:${port}${path}`, why, diagnosis, settles });
}

/** A remedy that is one call and no more. */
export const byRoute =
  (path: string, why: string, settles?: number): Complaint['remedy'] =>
  (patient) =>
    post(patient, path, why, settles);

/** Whether a process is gone, so that a lock in its name may be broken. */
export function* isGone(situation: Situation, pid: string): Steps<boolean> {
  const listing = yield* situation.look(
    `ps -fp ${pid}`,
    `The lock names pid ${pid}, so see whether that process still lives.`,
  );
  return !listing.includes(` ${pid} `);
}
