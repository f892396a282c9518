import { UserError } from '#engine/errors.ts';
import { plainText } from '#shared/escapes.ts';
import type { Message } from '#shared/inference.ts';
import { EndpointError } from '../../inference/failures.ts';
import type { Model } from '../../inference/session.ts';
import { ContextWindow } from '../llm/context-window.ts';
import { sizeOf } from '../llm/dialogue.ts';

const MOST_OVERFLOWS = 4;

/** Asks for an answer in prose, and sends less after an overflow. Throws `UserError` if there is none. */
export async function consult(
  model: Model,
  messagesWithin: (roomChars: number) => Message[],
  signal: AbortSignal,
): Promise<string> {
  const window = new ContextWindow(model.options);
  for (let overflows = 0; ; overflows++) {
    const prompt = { messages: messagesWithin(window.roomChars), tools: [] };
    try {
      const reply = await model.ask({ ...prompt, step: null, options: { ...window.limits, tools: 'text' } }, signal);
      const text = plainText(reply.text).trim().toWellFormed();
      if (text !== '') return text;
      const why = reply.finishReason === 'length' ? 'reached its limit of tokens before it answered' : 'gave no answer';
      throw new UserError(`The model ${why}. Ask again, or try another model.`);
    } catch (error) {
      if (!(error instanceof EndpointError)) throw error;
      if (error.kind !== 'overflow' || overflows === MOST_OVERFLOWS) throw new UserError(error.message);
      window.overflowed(sizeOf(prompt), error.hints.contextTokens);
    }
  }
}

/** The last of `items` whose sizes add up to at most `roomChars`. */
export function latestWithin<Item>(items: readonly Item[], roomChars: number, size: (item: Item) => number): Item[] {
  let left = roomChars;
  const tooOld = items.findLastIndex((item) => {
    left -= size(item);
    return left < 0;
  });
  return items.slice(tooOld + 1);
}
