// All that a model is told. The agent, the load test and training exports share it.
import { CAUSES, UPDATE_STATUSES } from '#shared/causes.ts';
import type { Briefing } from '#shared/drill.ts';
import type { Message, Tool } from '#shared/inference.ts';
import type { Seat } from '#shared/team.ts';
import { clockTime } from '#shared/time.ts';
import type { Action, News, Observation } from '../agent.ts';

/** Whether a model acts through the tool or in plain text. */
export type Manner = 'tool' | 'text';

const SHOWN_ALERTS = 8;

export const RUN_TOOL: Tool = {
  type: 'function',
  function: {
    name: 'run',
    description: 'Types one command line into your terminal, and returns what it printed.',
    parameters: {
      type: 'object',
      properties: {
        reason: { type: 'string', description: 'One sentence on why.' },
        command: { type: 'string', description: 'The command line.' },
      },
      required: ['reason', 'command'],
    },
  },
};

export const HOW_TO_ACT: Record<Manner, string> = {
  tool: 'In each reply, call the tool "run" exactly once.',
  text: 'In each reply, write one sentence on why, and then one command in a code block:\n```sh\nincident status\n```',
};

const CRAFT = `Look before you change anything. Help the customers first, then remove the cause, then check that it worked. \
Lose no data. No editor or pager works here: use sed -i, tee or a here-document. Keep output short with tail and grep.`;

function paperwork({ components, question }: Briefing): string {
  return [
    'Report with these commands. They count toward your score.',
    '- incident status: the dashboards',
    `- incident update STATUS "TEXT": tell people early, and when things change. STATUS: ${Object.keys(UPDATE_STATUSES).join(', ')}`,
    `- incident diagnose COMPONENT CAUSE. COMPONENT: ${components.join(', ')}. CAUSE: ${Object.keys(CAUSES).join(', ')}`,
    ...(question ? ['- incident answer "TEXT": answer the question'] : []),
    '- incident escalate "TEXT": page a colleague',
    '- incident resolve: finish. You have one try, so check first',
  ].join('\n');
}

const specialist = (part: string): string => `You are ${part} in an incident team on Linux hosts. Do what the \
orchestrator asks, within your rights. Then report what you saw and did with: delegate orchestrator "MESSAGE". \
The others cannot see your terminal. "incident status" shows the dashboards.`;

const ROLES: Record<Seat, string> = {
  solo: 'You are the on-call engineer for a fleet of Linux hosts, and you have been paged. You have sudo and ssh.',
  orchestrator: `You lead an incident team on Linux hosts. You can look, but only netops and dataops can change things. \
Hand one of them the floor with: delegate ROLE "MESSAGE". They cannot see your terminal, so say what you found and \
what you want. They report back when done.`,
  netops: specialist('netops, the network engineer'),
  dataops: specialist('dataops, the data engineer'),
};

export function systemPrompt(briefing: Briefing, seat: Seat, manner: Manner): string {
  const isLeader = seat === briefing.seats[0];
  return [ROLES[seat], CRAFT, ...(isLeader ? [paperwork(briefing)] : []), HOW_TO_ACT[manner]].join('\n\n');
}

/** `isOwn` is for the command that the model has just given, which it need not be shown again. */
function newsText(news: News, isOwn: boolean): string {
  if (news.kind === 'notice') return news.text.trimEnd();
  if (news.kind === 'message') return `Message from ${news.from}: ${news.text}`;
  const heading = isOwn ? '' : `${news.actor} ran: ${news.command}\n`;
  return `${heading}${news.output.trimEnd() || '(no output)'}\n[exit status ${news.status}]`;
}

/** What a seat has seen since `last`, its own last action. */
export function observationText({ news, frame, prompt, at, stepsLeft }: Observation, last?: Action): string {
  const own = news.find((each) => each.kind === 'step' && each.command === last?.command);
  // A message is also printed at the terminal.
  const echoes = news.flatMap((each) => (each.kind === 'message' ? `[from ${each.from}: ${each.text}]\n` : []));
  const told = news
    .filter((each) => each !== own)
    .map((each) => (each.kind === 'notice' ? { ...each, text: echoes.reduce(without, each.text) } : each));
  const alerts = frame.alerts.slice(0, SHOWN_ALERTS).map((alert) => alert.summary);
  const failing = `${Math.round(frame.errors * 100)}% of requests fail`;
  return [
    ...(own ? [newsText(own, true)] : []),
    ...told.map((each) => newsText(each, false)).filter((text) => text !== ''),
    `[${clockTime(at)}, ${stepsLeft} commands left, ${failing}. Alerts: ${alerts.join('; ') || 'none'}]`,
    // After a bare prompt, a small model writes on as if it were the terminal.
    `Your terminal is at "${prompt.text.trim()}". Which command do you run next?`,
  ].join('\n\n');
}

const without = (text: string, part: string): string => text.replace(part, '');

/** A model's turn as it is shown from then on, and the `result` that it led to. Turns count from 1. */
export function turnMessages({ command, reasoning }: Action, result: string, turn: number, manner: Manner): Message[] {
  if (manner === 'text') {
    const fence = '`'.repeat(Math.max(2, ...(command.match(/`+/g) ?? []).map((run) => run.length)) + 1);
    return [
      { role: 'assistant', content: `${reasoning}\n${fence}sh\n${command}\n${fence}`.trimStart() },
      { role: 'user', content: result },
    ];
  }
  // Mistral's templates take only ids of nine letters and digits.
  const id = `call${String(turn).padStart(5, '0')}`;
  const call = { name: RUN_TOOL.function.name, arguments: JSON.stringify({ reason: reasoning, command }) };
  return [
    { role: 'assistant', content: '', tool_calls: [{ id, type: 'function', function: call }] },
    { role: 'tool', tool_call_id: id, content: result },
  ];
}
