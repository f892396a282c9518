import type { Cause } from '#shared/causes.ts';
import type { Action } from '../agent.ts';
import type { Specialist } from './owners.ts';
import type { Situation } from './situation.ts';

export interface Diagnosis {
  component: string;
  cause: Cause;
}

/** An action, with what it treats if it is a fix. */
export interface Step extends Action {
  diagnosis?: Diagnosis;
}

/**
 * A passage of the runbook. It is read from the top on every turn, and only the first step that it yields is taken.
 * What the notebook already holds yields nothing, so the place is never lost, whoever typed in between.
 */
export type Steps<Result = void> = Generator<Step, Result, undefined>;

/** Something wrong that a seat with no rights can see. */
export interface Symptom {
  /** A clause that says what was seen, such as `postgres does not answer its probe`. */
  seen: string;
  /** What a specialist is asked to do about it. */
  request: string;
  owner: Specialist;
  /** The likeliest cause, until a closer look gives a better one. */
  suspect: Diagnosis;
  /** Security and data at risk call for a second person. */
  escalates?: true;
  /** Its alert goes on firing for a while after it has been dealt with. */
  lingers?: true;
  treat(): Steps;
}

/** Recognises one kind of trouble, from the panels alone or after a look that needs no rights. */
export type Page = (situation: Situation) => Symptom[] | Steps<Symptom[]>;
