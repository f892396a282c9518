import { onTestFinished } from 'vitest';
import type { Agent, AgentKind } from '../../agents/agent.ts';
import { AGENT_KINDS } from '../../agents/roster.ts';

/** Puts an agent on the roster for the length of one test. */
export function enlist(name: string, hire: () => Agent): void {
  const kinds = AGENT_KINDS as AgentKind[];
  const kind = { name, description: '', hire };
  kinds.push(kind);
  onTestFinished(() => void kinds.splice(kinds.indexOf(kind), 1));
}
