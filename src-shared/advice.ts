// What the coach and the judges say, and how it is read.
import { z } from 'zod';
import { plainText } from './escapes.ts';
import type { EventOf } from './events.ts';
import type { TracedCall } from './inference.ts';

export const COACH = 'coach';

export const Judge = z.enum(['junior', 'senior', 'principal']);
export type Judge = z.infer<typeof Judge>;

export const roleOfJudge = (judge: Judge): string => `${judge} judge`;

export interface Judgement extends Pick<TracedCall, 'model' | 'startedAt'> {
  judge: Judge;
  text: string;
  /** The reply reached its limit of tokens. */
  isCut: boolean;
}

/** A review is stored as the call that made it. One that failed does not displace an earlier one. */
export function judgementsIn(calls: readonly TracedCall[]): Judgement[] {
  return Judge.options.flatMap((judge) => {
    const call = calls.findLast(
      ({ role, reply }) => role === roleOfJudge(judge) && plainText(reply?.text ?? '').trim(),
    );
    if (!call?.reply) return [];
    const { model, startedAt, reply } = call;
    return { judge, model, startedAt, text: plainText(reply.text).trim(), isCut: reply.finishReason === 'length' };
  });
}

/** A piece of what was said. */
export type Passage = { text: string } | { command: string };

const CODE_BLOCK = /^[ \t]*```[a-z]*[ \t]*\n(.*?)\n?[ \t]*```[ \t]*$/gims;
/** Such as a change of writing direction, which would make a command look like another. */
const INVISIBLE = /\p{Cf}/gu;
const HINTED_COMMAND = 'Try: ';

/** Sets the commands that the coach suggests apart from its prose. */
export function passagesOf({ from, text }: Pick<EventOf<'chat'>, 'from' | 'text'>): Passage[] {
  if (from === 'hint' && text.startsWith(HINTED_COMMAND))
    return [{ text: 'Try this:' }, { command: text.slice(HINTED_COMMAND.length) }];
  if (from !== 'model') return [{ text }];
  return text.split(CODE_BLOCK).flatMap((piece, index): Passage[] => {
    if (piece.trim() === '') return [];
    return [
      index % 2 === 0 ? { text: piece.trim() } : { command: piece.replace(INVISIBLE, '').trim().replace(/^\$ /, '') },
    ];
  });
}

const CITATION = /(`[^`]+`|\bsteps? #?\d+(?:(?:,? and |, ?| to | ?[-–] ?)\d+\b(?![%.:]\d|%))*)/i;

/** Cuts a review at each number that cites one of `steps`. A step that does not exist stays text, as does code. */
export function citationsIn(text: string, steps: ReadonlySet<number>): { text: string; step: number | null }[] {
  return text.split(CITATION).flatMap((piece, index) => {
    if (index % 2 === 0 || piece.startsWith('`')) return { text: piece, step: null };
    return piece.split(/((?:steps? #?)?\d+)/i).map((part) => {
      const step = Number(/\d+/.exec(part)?.[0]);
      return { text: part, step: steps.has(step) ? step : null };
    });
  });
}
