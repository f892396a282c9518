import { plainText } from '#shared/escapes.ts';
import { type EventOf, scorecardIn } from '#shared/events.ts';
import { isByPlayer, promptOf, type Tool, type TracedCall, usageOf } from '#shared/inference.ts';
import { PERSON, playersOf, type Seat } from '#shared/team.ts';
import manifest from '../../../package.json' with { type: 'json' };
import type { StoredEpisode } from '../stored-episode.ts';
import { patchOf, type Turn, turnsOf, withoutFullScreens } from './turns.ts';

/** Version 1.8 only adds audio. */
const SCHEMA_VERSION = 'ATIF-v1.7';

/** Harbor rejects keys that it does not know, so whatever is ours goes in an `extra`. */
type Fields = Record<string, unknown>;

const trajectoryId = ({ record }: StoredEpisode, seat: Seat): string => `${record.summary.id}-${seat}`;

function modelFields(calls: TracedCall[]): Fields {
  const { promptTokens, completionTokens, estimated } = usageOf(calls);
  return {
    model_name: calls.at(-1)?.model,
    reasoning_content: calls.at(-1)?.reply?.reasoning || undefined,
    llm_call_count: calls.length,
    metrics: { prompt_tokens: promptTokens, completion_tokens: completionTokens, extra: { estimated } },
  };
}

function agentStep(episode: StoredEpisode, turn: Turn, tool: Tool, calls: TracedCall[], asked: Seat[]): Fields {
  const { briefing, summary } = episode.record;
  const { step, actor, command, reasoning, status, edits } = turn;
  const id = `step-${step}`;
  const references = asked.map((seat) => ({ trajectory_id: trajectoryId(episode, seat), session_id: summary.id }));
  const result = {
    source_call_id: id,
    content: plainText(withoutFullScreens(turn.output)),
    subagent_trajectory_ref: references.length > 0 ? references : undefined,
    extra: { exit_status: status, edits: edits.length > 0 ? edits.map(patchOf) : undefined },
  };
  return {
    source: 'agent',
    timestamp: new Date(briefing.pagedAt + turn.startedAt).toISOString(),
    message: reasoning ?? '',
    tool_calls: [
      { tool_call_id: id, function_name: tool.function.name, arguments: { reason: reasoning ?? '', command } },
    ],
    observation: { results: [result] },
    // Whether an outside client used a model is not known.
    ...(calls.length > 0 ? modelFields(calls) : { llm_call_count: summary.protocol ? undefined : 0 }),
    is_copied_context: step <= (summary.fork?.step ?? 0) || undefined,
    extra: { step, actor, by_person: reasoning === null },
  };
}

function stepsOfSeat(episode: StoredEpisode, turns: Turn[], seat: Seat, tool: Tool, calls: TracedCall[]): Fields[] {
  const { events, briefing } = episode.record;
  const isLeader = seat === briefing.seats[0];
  const starts = Map.groupBy(turns, ({ position }) => position);
  const callsByStep = Map.groupBy(calls, ({ step }) => step);
  const handovers = Map.groupBy(
    events.filter((event) => event.type === 'delegation'),
    ({ step }) => step,
  );
  const terminals = new Set(
    events.flatMap((event) => (event.type === 'prompt' && event.seat === seat ? [event.terminal] : [])),
  );
  const askedIn = (step: number): Seat[] => (isLeader ? (handovers.get(step) ?? []).map(({ to }) => to) : []);
  const isNotice = ({ step, terminal, text }: EventOf<'output'>): boolean =>
    step === null && terminals.has(terminal) && text.trim() !== '';

  const system = calls[0] && promptOf(episode.trace, calls[0]).messages.find(({ role }) => role === 'system');
  const steps: Fields[] = system ? [{ source: 'system', message: system.content }] : [];
  steps.push({
    source: 'user',
    message: [briefing.title, briefing.story, briefing.question ?? ''].join('\n\n').trim(),
  });
  for (const [position, event] of events.entries()) {
    for (const turn of starts.get(position) ?? [])
      if (turn.seat === seat)
        steps.push(agentStep(episode, turn, tool, callsByStep.get(turn.step) ?? [], askedIn(turn.step)));
    if (event.type === 'delegation' && event.to === seat)
      steps.push({ source: 'user', message: event.message, extra: { from: event.from } });
    else if (event.type === 'output' && isNotice(event))
      steps.push({ source: 'system', message: plainText(event.text) });
  }
  return steps.map((step, index) => ({ step_id: index + 1, ...step }));
}

/** An episode in Harbor's Agent Trajectory Interchange Format. The specialists of a team are the leader's subagents. */
export function trajectoryOf(episode: StoredEpisode, tool: Tool): Fields {
  const { summary, lineup, events, annotations } = episode.record;
  const turns = turnsOf(events);
  const isLeader = ([seat]: [Seat, string]): number => Number(seat === episode.record.briefing.seats[0]);
  const seats = playersOf(lineup).sort((a, b) => isLeader(b) - isLeader(a));
  const [leader, ...specialists] = seats.map(([seat, player]) => {
    const calls = episode.trace.calls.filter((call) => isByPlayer(call) && call.role === seat);
    const steps = stepsOfSeat(episode, turns, seat, tool, calls);
    const { promptTokens, completionTokens } = usageOf(calls);
    const tokens = calls.length > 0 && { total_prompt_tokens: promptTokens, total_completion_tokens: completionTokens };
    const name = player === PERSON ? summary.player : player;
    return {
      schema_version: SCHEMA_VERSION,
      session_id: summary.id,
      trajectory_id: trajectoryId(episode, seat),
      agent: {
        name,
        version: manifest.version,
        model_name: calls.at(-1)?.model,
        tool_definitions: [tool],
        extra: { seat },
      },
      steps,
      final_metrics: { total_steps: steps.length, ...tokens },
    };
  });
  const { score, outcome } = summary;
  const scorecard = scorecardIn(events) ?? null;
  return {
    ...leader,
    notes: 'Played in Brownout. Timestamps are on the simulated clock.',
    final_metrics: { ...leader?.final_metrics, extra: { reward: score === null ? null : score / 100, score, outcome } },
    subagent_trajectories: specialists.length > 0 ? specialists : undefined,
    extra: { episode: summary, scorecard, annotations },
  };
}
