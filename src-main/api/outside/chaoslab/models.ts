// ChaosLab's registry of models, each of which is one of Brownout's agents.
import { statSync } from 'node:fs';
import { MIB } from '#engine/text/sizes.ts';
import { problemOf } from '../../batches/agent-list.ts';
import { listPolicies } from '../../batches/training-policies.ts';
import type { Workspace } from '../../workspace.ts';
import { rounded } from './objectives.ts';
import { notFound } from './tasks.ts';

const FALLBACK = 'heuristic';

const REGISTRY = [
  {
    name: 'ppo',
    display_name: 'PPO Neural Net',
    algorithm: 'PPO',
    description: 'A policy that was trained by proximal policy optimisation',
    requires_training: true,
  },
  {
    name: 'qlearning',
    display_name: 'Tabular Q-Learning',
    algorithm: 'Q-learning',
    description: 'Takes the action that it has learned to value most',
    requires_training: true,
  },
  {
    name: FALLBACK,
    display_name: 'Heuristic Expert',
    algorithm: 'Rules',
    description: 'Follows a runbook',
    requires_training: false,
  },
  {
    name: 'llm',
    display_name: 'OpenAI LLM Copilot',
    algorithm: 'LLM',
    description: "The language model on the server's endpoint",
    requires_training: false,
  },
] as const;

export type Model = (typeof REGISTRY)[number] & { available: boolean; file_size_mb: number };

export function listModels(workspace: Workspace): Model[] {
  const policies = listPolicies(workspace);
  return REGISTRY.map((model) => {
    const path = policies.findLast(({ name }) => name === model.name)?.path;
    const bytes = path && model.requires_training ? statSync(path).size : 0;
    return { ...model, available: problemOf(workspace, model.name) === null, file_size_mb: rounded(bytes / MIB) };
  });
}

export function describeModel(workspace: Workspace, name: string): Model {
  const model = listModels(workspace).find((each) => each.name === name);
  if (!model) throw notFound('Model', name);
  return model;
}

/** The agent that plays for a model. Nothing outside the registry may, since `reference` knows the answer. */
export function agentFor(workspace: Workspace, model: string): string {
  return REGISTRY.some(({ name }) => name === model) && problemOf(workspace, model) === null ? model : FALLBACK;
}
