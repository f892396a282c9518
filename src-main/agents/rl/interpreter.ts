import type { Action, Observation } from '../agent.ts';
import { type Blanks, blanksOf, filled } from './blanks.ts';
import { CATALOGUE, type Template, type TemplateKind } from './catalogue.ts';
import { featuresOf, MOST_STEPS } from './features.ts';
import { Knowledge } from './knowledge.ts';
import type { Situation } from './learning/task.ts';

const DIAGNOSIS = /^incident diagnose \S/;
/** Without a limit on changes, two of them could take turns for ever. */
const MOST_RUNS: Record<TemplateKind, number> = { say: 1, change: 2, look: Infinity, diagnose: Infinity };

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

  /** A command is worth running again only after a change, and all diagnoses count as one command. */
  #wouldRepeat({ kind, command }: Template, { notebook }: Knowledge): boolean {
    const line = filled(command, this.#blanks);
    const runs = notebook.entries.filter((entry) =>
      kind === 'diagnose' ? DIAGNOSIS.test(entry.command) : entry.command === line,
    );
    return runs.length >= MOST_RUNS[kind] || runs.some(({ step }) => step >= notebook.changedInStep);
  }
}
