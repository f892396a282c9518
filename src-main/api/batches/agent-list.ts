import type { AgentListing } from '#shared/agents.ts';
import { AGENT_DESCRIPTIONS } from '../../agents/roster.ts';
import { UserError } from '../errors.ts';
import { castOfAgent } from '../playing/cast.ts';
import type { Workspace } from '../workspace.ts';
import { listPolicies } from './training-policies.ts';

/** An agent is ready if it can be hired, so this is the very error that playing it would give. */
export function problemOf(workspace: Workspace, name: string): string | null {
  try {
    castOfAgent(workspace, name, 0);
    return null;
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  }
}

/** The agents that come with Brownout, and then one for each policy that the user has trained. */
export function listAgents(workspace: Workspace): AgentListing[] {
  const trained = listPolicies(workspace).flatMap((policy) =>
    'agent' in policy && policy.agent !== policy.algorithm
      ? { name: policy.agent, description: `Follows the saved policy “${policy.name}”` }
      : [],
  );
  return [...AGENT_DESCRIPTIONS, ...trained].map(({ name, description }) => ({
    name,
    description,
    problem: problemOf(workspace, name),
  }));
}
