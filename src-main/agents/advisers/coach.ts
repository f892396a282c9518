import type { EpisodeRecord } from '#shared/api.ts';
import { plainText } from '#shared/escapes.ts';
import type { EpisodeEvent } from '#shared/events.ts';
import type { Message } from '#shared/inference.ts';
import { type Seat, seatsOfPerson } from '#shared/team.ts';
import { clockTime } from '#shared/time.ts';
import { clipped } from '../llm/dialogue.ts';
import { latestWithin } from './consult.ts';

const LONGEST_SCREEN_CHARS = 6000;
/** Of the room in the prompt. The rest is for the instructions and the question. */
const SHARES = { page: 0.15, terminal: 0.4, panels: 0.1, talk: 0.15 };

const INSTRUCTIONS = `You coach an on-call engineer through a practice incident on Linux hosts. You see only what they \
have seen, and you do not know the cause: never claim what the output does not show. Teach them to reason from the \
evidence, to help the customers first, and to lose no data. Answer in at most four plain sentences. You cannot run \
anything. You may suggest one command, in a code block:
\`\`\`sh
incident status
\`\`\``;

/** What these seats' terminals have shown: the page, and then each line typed with all that it has printed so far. */
function screensOf(events: readonly EpisodeEvent[], seats: readonly Seat[]): string[] {
  const own = new Set(
    events.flatMap((event) => (event.type === 'prompt' && seats.includes(event.seat) ? event.terminal : [])),
  );
  const prompts = new Map<number, string>();
  const screens: { terminal: number; text: string }[] = [];
  for (const event of events) {
    if (event.type === 'prompt' && event.prompt.kind === 'line') prompts.set(event.terminal, event.prompt.text);
    if (event.type === 'input' && event.input.kind === 'line') {
      const { terminal, text } = event.input;
      screens.push({ terminal, text: `${prompts.get(terminal) ?? ''}${text}\n` });
    } else if (event.type === 'output') {
      const screen = screens.findLast(({ terminal }) => terminal === event.terminal);
      if (screen) screen.text += event.text;
      else screens.push({ terminal: event.terminal, text: event.text });
    }
  }
  return screens.filter(({ terminal }) => own.has(terminal)).map(({ text }) => plainText(text).trimEnd());
}

function panelsOf(events: readonly EpisodeEvent[]): string {
  const latest = events.findLast((event) => event.type === 'frame');
  if (!latest) return '';
  const { errors, alerts, services } = latest.frame;
  const unwell = services
    .filter(({ status }) => status !== 'healthy')
    .map(({ name, status }) => `${name} is ${status}`);
  return [
    `At ${clockTime(latest.at)}, ${Math.round(errors * 100)}% of requests fail.`,
    `Alerts: ${alerts.map(({ summary }) => summary).join('; ') || 'none'}`,
    `Services: ${unwell.join('; ') || 'all healthy'}`,
  ].join('\n');
}

/** Made from the record of an unfinished episode, which holds nothing of the answer. */
export function coachMessages({ events, lineup }: EpisodeRecord, question: string, roomChars: number): Message[] {
  const room = (part: keyof typeof SHARES): number => Math.floor(roomChars * SHARES[part]);
  const [page = '', ...screens] = screensOf(events, seatsOfPerson(lineup));
  const screenChars = Math.min(LONGEST_SCREEN_CHARS, Math.floor(room('terminal') / 3));
  const shown = latestWithin(
    screens.map((text) => clipped(text, screenChars)),
    room('terminal'),
    (text) => text.length,
  );
  const leftOut = shown.length < screens.length ? [`[${screens.length - shown.length} earlier commands left out]`] : [];
  const turns = events.flatMap((event) =>
    event.type === 'chat' ? `${event.from === 'player' ? 'I' : 'You'} said: ${event.text}` : [],
  );
  const talk = latestWithin(turns, room('talk'), (text) => text.length);
  const content = [
    `# The page\n${clipped(page, room('page'))}`,
    `# My terminal\n${[...leftOut, ...shown].join('\n') || 'I have run nothing yet.'}`,
    `# The dashboards\n${clipped(panelsOf(events), room('panels'))}`,
    ...(talk.length > 0 ? [`# Our talk so far\n${talk.join('\n')}`] : []),
    `# My question\n${question}`,
  ].join('\n\n');
  return [
    { role: 'system', content: INSTRUCTIONS },
    { role: 'user', content },
  ];
}
