import type { Message, Tool } from '#shared/inference.ts';
import type { Seat } from '#shared/team.ts';
import type { Observation } from '../../agents/agent.ts';
import { Dialogue } from '../../agents/llm/dialogue.ts';
import { SeatView } from '../../agents/seat-view.ts';
import type { EpisodeSet } from '../../history/exports/episode-set.ts';
import { jsonLine } from '../../history/exports/json.ts';
import { type Turn, turnsOf } from '../../history/exports/turns.ts';
import type { StoredEpisode } from '../../history/stored-episode.ts';
import { UserError } from '../errors.ts';
import type { Workspace } from '../workspace.ts';
import { hasFrames, withFrames } from './frames.ts';

/** One seat's part, as the `llm` agent would have been shown it. It ends with the last command. */
interface Chat {
  seat: Seat;
  messages: Message[];
  tools: Tool[];
  /** One for each of the assistant's messages. */
  turns: Turn[];
}

function chatOf({ record: { briefing, events } }: StoredEpisode, seat: Seat, turns: Turn[]): Chat | null {
  const view = new SeatView(briefing, seat);
  const dialogue = new Dialogue();
  const taken: Turn[] = [];
  let last: Observation | undefined;
  let seen = 0;
  for (const turn of turns) {
    // A person may type ahead, while the terminal is still busy.
    view.see(
      events.slice(seen, turn.position).filter((event) => event.type !== 'prompt' || event.prompt.kind === 'line'),
    );
    seen = turn.position;
    const observation = view.observe(turn.terminal);
    if (!observation) continue;
    dialogue.add(observation, { command: turn.command, reasoning: turn.reasoning ?? '' });
    taken.push(turn);
    last = observation;
  }
  if (!last) return null;
  const { messages, tools } = dialogue.prompt(last, 'tool');
  return { seat, messages: messages.slice(0, -1), tools, turns: taken };
}

export function openAiRow({ messages, tools, turns }: Chat): unknown {
  const rest = turns.values();
  const weighted = (message: Message): unknown =>
    // A model has no editor or pager, so it should not learn to open one.
    message.role === 'assistant' ? { ...message, weight: rest.next().value?.isInteractive ? 0 : 1 } : message;
  return { messages: messages.map(weighted), tools, parallel_tool_calls: false };
}

/** Chat templates want arguments as an object, and a result under its tool's name. */
export function trlRow({ seat, messages, tools }: Chat, { record: { summary } }: StoredEpisode): unknown {
  const forTemplates = (message: Message): unknown => {
    if (message.role === 'tool') return { ...message, name: tools[0]?.function.name };
    if (message.role !== 'assistant') return message;
    const calls = message.tool_calls?.map((call) => ({
      ...call,
      function: { ...call.function, arguments: JSON.parse(call.function.arguments) },
    }));
    return { ...message, tool_calls: calls };
  };
  const { id: episode, drill, score } = summary;
  return { messages: messages.map(forTemplates), tools, episode, drill, seat, score };
}

/** A line for each seat that ran a command. */
export function* chatLines(
  workspace: Workspace,
  episodes: EpisodeSet,
  rowOf: (chat: Chat, episode: StoredEpisode) => unknown,
): Iterable<string> {
  let isEmpty = true;
  for (const stored of episodes) {
    if (stored.record.summary.steps === 0) continue;
    const episode = withFrames(workspace, stored);
    if (!hasFrames(episode))
      throw new UserError(
        `Episode ${stored.record.summary.id} was stored without its panels and no longer simulates the same, ` +
          'so its prompts cannot be made again. Export the others without it.',
      );
    for (const [seat, turns] of Map.groupBy(turnsOf(episode.record.events), (turn) => turn.seat)) {
      const chat = chatOf(episode, seat, turns);
      if (!chat) continue;
      isEmpty = false;
      yield jsonLine(rowOf(chat, episode));
    }
  }
  if (isEmpty) throw new UserError('No command was run, so there is nothing to train on.');
}
