import type { AgentListing } from '#shared/agents.ts';
import { AGENT_DESCRIPTIONS } from '../agents/roster.ts';
import { castOfAgent } from './cast.ts';
import { UserError } from './errors.ts';
import type { Workspace } from './workspace.ts';

/** An agent is ready if it can be hired, so this is the very error that playing it would give. */
function problemOf(workspace: Workspace, name: string): string | null {
  try {
    castOfAgent(workspace, name, 0);
    return null;
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  }
}

export function listAgents(workspace: Workspace): AgentListing[] {
  return AGENT_DESCRIPTIONS.map(({ name, description }) => ({
    name,
    description,
    problem: problemOf(workspace, name),
  }));
}
