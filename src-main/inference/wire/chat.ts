import { z } from 'zod';
import type { Draft, Question } from './draft.ts';

const text = z.string().nullish();
const Content = z.union([
  text,
  z.array(z.object({ text })).transform((parts) => parts.map((part) => part.text).join('')),
]);

const Delta = z.object({
  content: Content.optional(),
  refusal: text,
  reasoning: text,
  reasoning_content: text,
  tool_calls: z
    .array(
      z.object({
        index: z.int().nullish(),
        id: text,
        function: z.object({ name: text, arguments: z.unknown().optional() }).nullish(),
      }),
    )
    .nullish(),
});

/** A chunk of a stream, or the whole completion from a server that does not stream. */
const Chunk = z.object({
  choices: z.array(z.object({ delta: Delta.nullish(), message: Delta.nullish(), finish_reason: text })).nullish(),
  usage: z
    .object({ prompt_tokens: z.int().min(0), completion_tokens: z.int().min(0) })
    .nullish()
    .catch(null),
});

/** `isStrict` is for OpenAI's own dialect, which renames the limit and refuses fields that it does not know. */
export function chatBody({ model, messages, tools, options }: Question, isStrict: boolean): object {
  const { temperature, reasoning, maxTokens } = options;
  return {
    model,
    messages,
    [isStrict ? 'max_completion_tokens' : 'max_tokens']: maxTokens,
    ...(tools.length > 0 && { tools, tool_choice: options.tools === 'required' ? 'required' : 'auto' }),
    ...(temperature !== null && { temperature }),
    ...(reasoning !== null && { reasoning_effort: reasoning }),
    // Each server reads only one of the two switches.
    ...(reasoning !== null && !isStrict && { chat_template_kwargs: { enable_thinking: reasoning !== 'none' } }),
  };
}

export function readChatChunk(chunk: unknown, draft: Draft): void {
  const { choices, usage } = Chunk.parse(chunk);
  const [choice] = choices ?? [];
  const delta = choice?.delta ?? choice?.message;
  draft.addReasoning(delta?.reasoning_content ?? delta?.reasoning ?? '');
  draft.addContent(delta?.content ?? delta?.refusal ?? '');
  for (const [position, call] of (delta?.tool_calls ?? []).entries()) {
    const given = call.function?.arguments ?? '';
    const fragment = typeof given === 'string' ? given : JSON.stringify(given);
    draft.addToCall(call.index ?? position, call.id ?? '', call.function?.name ?? '', fragment);
  }
  draft.finishReason = choice?.finish_reason || (choice?.message && !choice.delta ? 'stop' : draft.finishReason);
  if (usage)
    draft.usage = { promptTokens: usage.prompt_tokens, completionTokens: usage.completion_tokens, estimated: false };
}
