import type { Action, Observation } from '../agent.ts';
import { type Blanks, blanksOf, filled } from './blanks.ts';
import { CATALOGUE, type Template } from './catalogue.ts';
import { featuresOf, MOST_STEPS } from './features.ts';
import { Knowledge } from './knowledge.ts';
import type { Situation } from './learning/task.ts';

const DIAGNOSIS = /^incident diagnose \S/;

/** Stands between a policy and a seat for one episode: observations become numbers, and a number a command line. */
export class Interpreter {
  readonly #taken: Template[] = [];
  #knowledge: Knowledge | undefined;
  #blanks: Blanks = {};

  /** Undefined once the agent has used up its steps. */
  situationOf(observation: Observation): Situation | undefined {
    if (this.#taken.length >= MOST_STEPS) return undefined;
    this.#knowledge ??= new Knowledge(observation);
    const knowledge = this.#knowledge;
    knowledge.read(observation);
    const blanks = blanksOf(knowledge);
    this.#blanks = blanks;
    const isOpen = (template: Template): boolean =>
      template.needs.every((name) => blanks[name] !== undefined) && !this.#wouldRepeat(template, knowledge);
    const allowed = CATALOGUE.flatMap((template, action) => (isOpen(template) ? action : []));
    return allowed.length > 0
      ? { features: featuresOf({ knowledge, blanks, taken: this.#taken }), allowed }
      : undefined;
  }

  /** The command for an action of the last situation. Its reasoning is the purpose alone, without a full stop. */
  take(action: number): Action {
    const template = CATALOGUE[action];
    if (!template) throw new RangeError(`there is no action ${action}`);
    this.#taken.push(template);
    return { command: filled(template.command, this.#blanks), reasoning: filled(template.purpose, this.#blanks) };
  }

  /** Nothing is said twice. Anything else, a second diagnosis included, is worth doing again only after a change. */
  #wouldRepeat({ kind, command }: Template, { notebook }: Knowledge): boolean {
    const earlier = notebook.lastRun(kind === 'diagnose' ? DIAGNOSIS : filled(command, this.#blanks));
    return earlier !== undefined && (kind === 'say' || earlier.step >= notebook.changedInStep);
  }
}
