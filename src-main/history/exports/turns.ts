import { createPatch } from 'diff';
import { type EpisodeEvent, type Step, stepsOf } from '#shared/events.ts';
import type { TerminalId } from '#shared/terminal.ts';

/** Past this, finding the shortest difference takes too long. */
const MOST_CHANGED_LINES = 2000;

/** A step, with what the events around it tell. */
export interface Turn extends Step {
  /** How many events came before it was typed. */
  position: number;
  prompt: string;
  /** It took keys or opened an editor, so its command is not all that the player did. */
  isInteractive: boolean;
  /** The files that an editor was told to save. */
  edits: Edit[];
}

interface Edit {
  path: string;
  opened: string;
  saved: string;
}

type Opening = Omit<Turn, keyof Step> & { isTyped: boolean };

const openingAt = (position: number, prompt: string): Opening => ({
  position,
  prompt,
  isTyped: false,
  isInteractive: false,
  edits: [],
});

/** The finished steps of a log, in the order in which they were typed. */
export function turnsOf(events: readonly EpisodeEvent[]): Turn[] {
  const next = new Map<TerminalId, Opening>();
  const openings = new Map<number, Opening>();
  for (const [position, event] of events.entries()) {
    const source = event.type === 'input' ? event.input : event;
    if (!('terminal' in source) || source.terminal === undefined) continue;
    const opening = next.get(source.terminal) ?? openingAt(position, '$ ');
    next.set(source.terminal, opening);
    if (event.type === 'step') {
      openings.set(event.step, opening);
      next.set(event.terminal, openingAt(position + 1, opening.prompt));
    } else if (event.type === 'prompt' && event.prompt.kind === 'line' && !event.prompt.continuation) {
      next.set(event.terminal, openingAt(position + 1, event.prompt.text));
    } else note(opening, event, position);
  }
  const turns = stepsOf(events).map((step) => {
    const { isTyped: _, edits, ...opening } = openings.get(step.step) ?? openingAt(0, '$ ');
    return { ...step, ...opening, edits: edits.filter(({ opened, saved }) => opened !== saved) };
  });
  return turns.sort((a, b) => a.position - b.position);
}

function note(opening: Opening, event: EpisodeEvent, position: number): void {
  const edit = opening.edits.at(-1);
  if (event.type === 'output' && event.step !== null) opening.isTyped = true;
  if (event.type === 'prompt') {
    // A line that was typed ahead starts with no input of its own.
    opening.isTyped = true;
    const { prompt } = event;
    if (prompt.kind === 'editor' && prompt.path !== edit?.path)
      opening.edits.push({ path: prompt.path, opened: prompt.text, saved: prompt.text });
  }
  if (event.type !== 'input') return;
  const { input } = event;
  if (input.kind === 'line' && !opening.isTyped) Object.assign(opening, { position, isTyped: true });
  if (input.kind === 'key' || input.kind === 'edit') opening.isInteractive = true;
  if (input.kind === 'edit' && edit) edit.saved = input.text ?? edit.saved;
}

export function patchOf({ path, opened, saved }: Edit): string {
  const patch = createPatch(path, opened, saved, undefined, undefined, { maxEditLength: MOST_CHANGED_LINES });
  return patch?.slice(patch.indexOf('\n--- ') + 1) ?? `More than ${MOST_CHANGED_LINES} lines of ${path} changed.\n`;
}

/** The screens of `top` or `less` make no sense without the cursor moves that drew them. */
export function withoutFullScreens(output: string): string {
  return output.replace(/\x1b\[\?1049h.*?(?:\x1b\[\?1049l|$)/gs, '[full-screen output left out]\n');
}
