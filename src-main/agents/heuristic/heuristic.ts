import type { Action, Agent, AgentKind, Observation } from '../agent.ts';
import { Notebook } from '../evidence/notebook.ts';
import { Findings } from './findings.ts';
import { lead } from './leader.ts';
import type { Step, Steps } from './page.ts';
import { Situation } from './situation.ts';
import { serve } from './specialist.ts';

const WAYS_OUT: Readonly<Record<string, string>> = { psql: '\\q', sqlite3: '.quit' };

/** A person may hand the keyboard back inside a client, or logged in elsewhere. */
function wayHome({ prompt }: Observation, home: string): Action | undefined {
  if (prompt.program === 'bash' && prompt.host === home) return undefined;
  return {
    command: WAYS_OUT[prompt.program] ?? 'exit',
    reasoning: `Get back to the shell on ${home}, where the runbook begins.`,
  };
}

class RunbookAgent implements Agent {
  readonly #notebook = new Notebook();
  readonly #findings = new Findings();
  #done: Step[] = [];
  #noticed = new Map<string, string>();

  act(observation: Observation): Action | null {
    this.#notebook.read(observation);
    for (const news of observation.news) {
      if (news.kind !== 'message') continue;
      this.#findings.hear(news.text, observation.briefing.components);
      this.#done = [];
      this.#noticed = new Map();
    }
    const situation = new Situation(this.#notebook, observation);
    const step: Step | undefined =
      wayHome(observation, situation.home) ?? this.#steps(situation, observation).next().value ?? undefined;
    if (!step) return null;
    if (step.diagnosis) this.#findings.confirm(step.diagnosis);
    if ('diagnosis' in step) this.#done.push(step);
    return { command: step.command, reasoning: step.reasoning };
  }

  #steps(situation: Situation, { seat, stepsLeft, briefing }: Observation): Steps {
    if (seat === 'netops' || seat === 'dataops')
      return serve({ situation, seat, stepsLeft, done: this.#done, noticed: this.#noticed });
    return lead({ situation, findings: this.#findings, components: briefing.components, stepsLeft });
  }
}

export const heuristic: AgentKind = {
  name: 'heuristic',
  description: 'Follows a runbook from the alert to the evidence to a fix, alone or in any seat of a team',
  hire: () => new RunbookAgent(),
};
