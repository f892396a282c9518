import { type Cause, isCause } from '#shared/causes.ts';
import type { Notebook } from '../evidence/notebook.ts';
import type { Diagnosis } from './page.ts';

/** These tend to come of another fault, or to be beside the point, so any other cause is named before them. */
const SELDOM_FIRST: readonly Cause[] = ['overload', 'attack'];

export const inWords = ({ component, cause }: Diagnosis): string => `${component} ${cause}`;

/** What a seat has come to believe, for the one diagnosis that it may give. */
export class Findings {
  readonly #suspected: Diagnosis[] = [];
  readonly #confirmed: Diagnosis[] = [];

  suspect(diagnosis: Diagnosis): void {
    if (!this.#suspected.some((each) => inWords(each) === inWords(diagnosis))) this.#suspected.push(diagnosis);
  }

  /** A second fix to one component means that the first did not find the cause. */
  confirm(diagnosis: Diagnosis): void {
    const earlier = this.#confirmed.findIndex(({ component }) => component === diagnosis.component);
    const corrects = earlier >= 0 && !SELDOM_FIRST.includes(diagnosis.cause);
    if (corrects) this.#confirmed[earlier] = diagnosis;
    else this.#confirmed.push(diagnosis);
  }

  /** Takes from a colleague's report each component that is followed by a cause, as in `postgres crashed` or `nginx was stopped`. */
  hear(report: string, components: readonly string[]): void {
    const words =
      report
        .toLowerCase()
        .replace(/\b(?:was|is|had|has)\b/g, '')
        .match(/[\w-]+/g) ?? [];
    for (const [index, component] of words.entries()) {
      const cause = words[index + 1] ?? '';
      if (components.includes(component) && isCause(cause)) this.confirm({ component, cause });
    }
  }

  /** The likeliest root. If a person mended it all before the agent saw the panels, their steps may still show it. */
  root(notebook: Notebook, components: readonly string[]): Diagnosis | undefined {
    const dead = notebook
      .known('unit')
      .filter(({ state }) => state === 'failed' || state === 'inactive')
      .map(({ name, state }): Diagnosis => ({ component: name, cause: state === 'failed' ? 'crashed' : 'stopped' }));
    for (const findings of [this.#confirmed, dead, this.#suspected]) {
      const named = findings.filter(({ component }) => components.includes(component));
      const root = named.find(({ cause }) => !SELDOM_FIRST.includes(cause)) ?? named[0];
      if (root) return root;
    }
    return undefined;
  }
}
