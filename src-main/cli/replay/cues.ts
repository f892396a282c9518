import type { Note } from '#shared/annotations.ts';
import type { EpisodeRecord } from '#shared/api.ts';
import { visibleText } from '#shared/escapes.ts';
import type { EpisodeEvent } from '#shared/events.ts';
import { clockTime } from '#shared/time.ts';
import { type Stroke, Typewriter, terminalOf } from '#shared/typewriter.ts';

/** Something to write at a time. Its text can colour and move the cursor, and nothing more. */
export interface Cue extends Stroke {
  at: number;
  /** The step that it belongs to or follows, and 0 before the first. */
  step: number;
}

const COLOURS = { alert: '1;31', recovery: '32', note: '33', aside: '36' };

/** Stored text on one line of ours, so that it cannot pass for another line. */
export const oneLine = (text: string): string => visibleText(text).replaceAll('\n', ' ');

const noteText = ({ author, text }: Note): string => `[note by ${oneLine(author)}] ${oneLine(text)}`;

const notice = (colour: keyof typeof COLOURS, line: string): string => `\x1b[0;${COLOURS[colour]}m${line}\x1b[0m\n`;

/** What the window would show beside the terminal. */
function noticesOf(event: EpisodeEvent, notes: Note[]): string {
  const stamped = (kind: string, text: string): string => `[${clockTime(event.at)} ${kind}] ${oneLine(text)}`;
  if (event.type === 'timeline') {
    const colour = event.kind === 'alert' || event.kind === 'recovery' ? event.kind : 'aside';
    return event.step === null || colour !== 'aside' ? notice(colour, stamped(event.kind, event.text)) : '';
  }
  if (event.type === 'delegation') return notice('aside', stamped(`${event.from} to ${event.to}`, event.message));
  if (event.type === 'chat') return notice('aside', stamped(event.from === 'player' ? 'asked' : 'coach', event.text));
  if (event.type !== 'step') return '';
  return notes
    .filter(({ step }) => step === event.step)
    .map((note) => notice('note', noteText(note)))
    .join('');
}

/** For each event, the step that it belongs to or follows. A typed line belongs to the step that it begins. */
function stepNumbers(events: EpisodeEvent[]): number[] {
  const numbers = events.map((event) => (event.type === 'step' || event.type === 'output' ? event.step : null));
  const coming = new Map<number | undefined, number | null>();
  for (const [index, event] of [...events.entries()].reverse()) {
    const terminal = terminalOf(event);
    if (typeof numbers[index] === 'number') coming.set(terminal, numbers[index]);
    else if (event.type === 'input' && event.input.kind === 'line') numbers[index] = coming.get(terminal) ?? null;
  }
  let latest = 0;
  return numbers.map((number) => {
    latest = Math.max(latest, number ?? 0);
    return latest;
  });
}

/** All terminals of an episode as one stream. Notices wait until they would not break into any output. */
export function cuesOf({ events, annotations }: Pick<EpisodeRecord, 'events' | 'annotations'>): Cue[] {
  const typewriters = new Map<number, Typewriter>();
  const names = new Map<number, string>();
  const steps = stepNumbers(events);
  const cues: Cue[] = [];
  let front: number | undefined;
  let notices = '';
  let midRow = false;
  let at = 0;

  for (const [index, event] of events.entries()) {
    at = Math.max(at, event.at);
    const add = (text: string, isFullScreen = false): void => {
      cues.push({ at, step: steps[index] ?? 0, text, isFullScreen });
      if (!isFullScreen) midRow = !text.endsWith('\n');
    };
    const addLines = (lines: string): void => add(midRow ? `\n${lines}` : lines);
    const terminal = terminalOf(event);
    if (event.type === 'prompt' && event.seat !== 'solo') names.set(event.terminal, event.seat);
    if (event.type === 'input' && event.input.kind === 'line' && event.input.reasoning) {
      addLines(notice('aside', `# ${oneLine(event.input.reasoning)}`));
    }
    if (terminal !== undefined) {
      const typewriter = typewriters.get(terminal) ?? new Typewriter();
      typewriters.set(terminal, typewriter);
      if (event.type === 'prompt' && event.prompt.kind === 'editor') {
        notices += notice('aside', `[${event.prompt.flavour}] ${oneLine(event.prompt.message || event.prompt.path)}`);
      }
      for (const { text, isFullScreen } of typewriter.type(event)) {
        if (front !== undefined && front !== terminal && !isFullScreen) {
          addLines(notice('aside', `[${names.get(terminal) ?? `terminal ${terminal}`}]`));
        }
        if (!isFullScreen) front = terminal;
        add(text, isFullScreen);
      }
    }
    notices += noticesOf(event, annotations.notes);
    const isCovered = [...typewriters.values()].some(({ isFullScreen }) => isFullScreen);
    const isClear = !isCovered && (!midRow || event.type === 'step');
    if (notices !== '' && (isClear || index === events.length - 1)) {
      addLines(notices);
      notices = '';
    }
  }
  return cues;
}
