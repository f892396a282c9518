import type { Note } from '#shared/annotations.ts';
import { plainText, visibleText } from '#shared/escapes.ts';
import type { Step } from '#shared/events.ts';

export interface Passage {
  source: 'command' | 'output' | 'reasoning' | 'note';
  text: string;
}

export interface Entry {
  step: number;
  at: number;
  command: string;
  passages: Passage[];
}

/** The first place in a step at which the text occurs, with some of its line on either side. */
export interface Hit {
  source: Passage['source'];
  before: string;
  match: string;
  after: string;
}

export interface Row extends Entry {
  hit: Hit | null;
}

const CHARS_BEFORE = 16;
const CHARS_AFTER = 80;

export function entriesOf(steps: readonly Step[]): Entry[] {
  return steps.map(({ step, startedAt, command, output, reasoning }) => ({
    step,
    at: startedAt,
    command: visibleText(command),
    passages: [
      { source: 'command', text: visibleText(command) },
      { source: 'output', text: plainText(output) },
      { source: 'reasoning', text: reasoning ?? '' },
    ],
  }));
}

function hitIn(passages: Passage[], pattern: RegExp): Hit | null {
  for (const { source, text } of passages) {
    const found = pattern.exec(text);
    if (!found) continue;
    const end = found.index + found[0].length;
    const line =
      text
        .slice(0, found.index)
        .slice(-CHARS_BEFORE - 1)
        .split('\n')
        .at(-1) ?? '';
    const before = line.length > CHARS_BEFORE ? `…${line.slice(1)}` : line;
    return { source, before, match: found[0], after: text.slice(end, end + CHARS_AFTER).split('\n')[0] ?? '' };
  }
  return null;
}

/** The steps that hold the text, in any letter case. With no text, all of them. */
export function search(entries: Entry[], notes: readonly Note[], query: string): Row[] {
  if (query === '') return entries.map((entry) => ({ ...entry, hit: null }));
  const pattern = new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'i');
  return entries.flatMap((entry) => {
    const noted = notes
      .filter(({ step }) => step === entry.step)
      .map(({ text }): Passage => ({ source: 'note', text }));
    const hit = hitIn([...entry.passages, ...noted], pattern);
    return hit ? [{ ...entry, hit }] : [];
  });
}
