// One step by the server's own language model.
import type { Message } from '#shared/inference.ts';
import { Action, type ActionType } from '#shared/protocols/split-brain.ts';
import { embeddedJson } from '../../../agents/llm/reading.ts';
import { Session } from '../../../inference/session.ts';
import { ledgerOf } from '../../models/inference.ts';
import type { Workspace } from '../../workspace.ts';
import { mayUse, VERBS } from './actions.ts';
import type { SplitBrainRun } from './run.ts';

const SAMPLING = { temperature: 0.1, maxTokens: 400, tools: 'text' } as const;

/** It says what each action does. Which one helps is for the model to find out. */
function messagesFor({ observation, message }: SplitBrainRun): Message[] {
  const { network_nodes: _, ...seen } = observation;
  const actor = observation.current_actor;
  const verbs = Object.entries(VERBS);
  const own = verbs.filter(([type]) => mayUse(actor, type as ActionType));
  const others = verbs.filter((verb) => !own.includes(verb));
  const system = [
    `You are ${actor}. Three actors, orchestrator, netops and dataops, take turns to repair an incident across datacenters.`,
    'Bring global_health to 1. Your actions:',
    ...own.map(([type, { help }]) => `- ${type}: ${help}`),
    `Only after you delegate: ${others.map(([type, verb]) => `${type} (${verb.actor})`).join(', ')}.`,
    'Reply with one JSON object and nothing else. It has action_type, and where they are needed target_id, parameters, target_agent and instruction_payload.',
  ];
  return [
    { role: 'system', content: system.join('\n') },
    { role: 'user', content: [JSON.stringify(seen), message].filter(Boolean).join('\n\nThe last step said: ') },
  ];
}

/** A reply that is no action is a `noop`. Throws `UserError` if the call fails. */
export async function askModel(workspace: Workspace, run: SplitBrainRun, signal: AbortSignal): Promise<Action> {
  const { episode, observation } = run;
  const entry = { id: episode.id, drill: episode.terms.drill.id };
  const model = new Session(workspace.inference).open(ledgerOf(workspace, entry)).model(observation.current_actor);
  const request = { step: observation.step + 1, messages: messagesFor(run), tools: [], options: SAMPLING };
  const { text } = await model.ask(request, signal);
  return Action.safeParse(embeddedJson(text)).data ?? Action.parse({ action_type: 'noop' });
}
