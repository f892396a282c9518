import type { EpisodeEvent, EventOf } from '#shared/events.ts';
import type { Input, Prompt, RoomInput, TerminalInput } from '#shared/terminal.ts';

/** What a terminal asks for: the line that begins a step, a further line of it, or an editor's text. */
export type Asking = 'command' | 'more' | 'editor';

/** An input at the time when it took effect, which for a line that was typed ahead is later than it was sent. */
export interface Cue {
  at: number;
  actor: string;
  input: TerminalInput | Extract<RoomInput, { kind: 'inject' }>;
  /** The step that it began or was part of. */
  step: number | null;
  /** Null for what needs no prompt, such as Ctrl-C. */
  answers: Asking | null;
}

interface Desk {
  prompt: Prompt;
  typedAhead: Pick<Cue, 'actor' | 'input'>[];
  step: number | null;
}

export function askingOf(prompt: Prompt): Asking | null {
  if (prompt.kind === 'line') return prompt.continuation ? 'more' : 'command';
  return prompt.kind === 'editor' ? 'editor' : null;
}

const isAnswer = (input: Input): boolean =>
  input.kind === 'line' || input.kind === 'edit' || (input.kind === 'signal' && input.signal === 'EOF');

/** A log's inputs, freed from the scheduler's slices so that they fit a run that goes another way. */
export function cuesOf(log: readonly EpisodeEvent[]): Cue[] {
  const cues: Cue[] = [];
  const desks = new Map<number, Desk>();
  let steps = 0;

  function deskAt(terminal: number): Desk {
    const desk = desks.get(terminal) ?? { prompt: { kind: 'busy' }, typedAhead: [], step: null };
    desks.set(terminal, desk);
    return desk;
  }

  function sent({ at, actor, input }: EventOf<'input'>): void {
    if (input.kind === 'inject') cues.push({ at, actor, input, step: null, answers: null });
    if (!('terminal' in input)) return;
    const desk = deskAt(input.terminal);
    if (isAnswer(input) && desk.prompt.kind !== 'keys') {
      desk.typedAhead.push({ actor, input });
      return;
    }
    if (input.kind === 'signal') desk.typedAhead = [];
    const isOfStep = input.kind !== 'close' && input.kind !== 'resize';
    cues.push({ at, actor, input, step: isOfStep ? desk.step : null, answers: null });
  }

  function prompted({ at, terminal, prompt }: EventOf<'prompt'>): void {
    const desk = deskAt(terminal);
    const answers = askingOf(desk.prompt);
    desk.prompt = prompt;
    if (prompt.kind === 'keys') desk.typedAhead = [];
    if (prompt.kind !== 'busy' || answers === null) return;
    // A prompt throws away what it cannot take.
    const index = desk.typedAhead.findIndex(({ input }) => (input.kind === 'edit') === (answers === 'editor'));
    const taken = desk.typedAhead.splice(0, index === -1 ? desk.typedAhead.length : index + 1)[index];
    if (!taken) return;
    const isLine = taken.input.kind === 'line' && /[^ \t\n]/.test(taken.input.text);
    if (isLine && (answers === 'command' || desk.step === null)) desk.step = ++steps;
    cues.push({ at, ...taken, step: desk.step, answers });
  }

  for (const event of log) {
    if (event.type === 'input') sent(event);
    else if (event.type === 'prompt') prompted(event);
    else if (event.type === 'step') deskAt(event.terminal).step = null;
  }
  return cues;
}
