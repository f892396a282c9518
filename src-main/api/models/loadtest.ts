import { ModelOptions, type Prompt } from '#shared/inference.ts';
import { DRILL_ROLE, type LoadOrder, type LoadSummary } from '#shared/loadtest.ts';
import type { Agent } from '../../agents/agent.ts';
import { Driver } from '../../agents/driver.ts';
import { ContextWindow } from '../../agents/llm/context-window.ts';
import { Dialogue } from '../../agents/llm/dialogue.ts';
import { referenceAgent } from '../../agents/reference.ts';
import { isSameServer, repairAddress } from '../../inference/address.ts';
import { type LoadWatch, runLoadTest } from '../../inference/loadtest/loadtest.ts';
import { parseSlots } from '../../inference/loadtest/slots.ts';
import { syntheticPrompts } from '../../inference/loadtest/synthetic.ts';
import { chooserFor, drillOrFileFor } from '../drills/catalogue.ts';
import { UsageError, UserError } from '../errors.ts';
import { buildEpisode } from '../playing/recording.ts';
import type { Workspace } from '../workspace.ts';

/** The prompts that `llm` would send if it played the drill's own solution. Nothing is recorded. */
async function promptsOfEpisode(workspace: Workspace, name: string, seed: number): Promise<Prompt[]> {
  const drill = drillOrFileFor(chooserFor(workspace), name, seed);
  const terms = { seed, mode: 'exam', attended: false, root: false, surprise: false, player: DRILL_ROLE } as const;
  const episode = buildEpisode(workspace.library, drill, { ...terms, lineup: { solo: DRILL_ROLE } });
  const { roomChars } = new ContextWindow(ModelOptions.parse({}));
  const reference = referenceAgent(episode);
  const dialogue = new Dialogue();
  const prompts: Prompt[] = [];
  const agent: Agent = {
    async act(observation) {
      prompts.push(dialogue.prompt(observation, 'tool', roomChars));
      const action = await reference.act(observation);
      if (action) dialogue.add(observation, action);
      return action;
    },
  };
  const driver = new Driver(episode, new Map([['solo', { name: DRILL_ROLE, agent }]]));
  driver.see(episode.drain());
  await driver.playOut(() => {});
  return prompts;
}

/** A prompt grows within an episode, as a real one does. No two episodes share a seed, or a start that could be cached. */
async function* drillPrompts(workspace: Workspace, drill: string, seeds: () => number): AsyncGenerator<Prompt, never> {
  for (;;) {
    const seed = seeds();
    for (const { messages, tools } of await promptsOfEpisode(workspace, drill, seed)) {
      const marked = messages.map((each, index) =>
        index > 0 ? each : { ...each, content: `Page ${seed}. ${each.content}` },
      );
      yield { messages: marked, tools };
    }
  }
}

function asUsage<Value>(parse: () => Value): Value {
  try {
    return parse();
  } catch (error) {
    throw error instanceof UserError ? new UsageError(error.message) : error;
  }
}

/** A key is sent only if the server is the very one that it was set for. */
export function loadTest(workspace: Workspace, order: LoadOrder, watch?: LoadWatch): Promise<LoadSummary> {
  const address = asUsage(() => repairAddress(order.baseUrl));
  const settings = workspace.inference.source();
  const known = [settings?.endpoint, settings?.fallback?.endpoint].find(
    (each) => each && isSameServer(each.address, address),
  );
  let seed = 0;
  const slots = asUsage(() => parseSlots(order.slots)).map((slot) => ({
    ...slot,
    prompts:
      slot.profile.name === DRILL_ROLE ? drillPrompts(workspace, order.drill, () => ++seed) : syntheticPrompts(slot),
  }));
  return runLoadTest(
    { ...order, slots, target: { address, key: known?.key ?? null } },
    workspace.inference.clock,
    watch,
  );
}
