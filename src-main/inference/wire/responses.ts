import { z } from 'zod';
import type { Message } from '#shared/inference.ts';
import type { Draft, Question } from './draft.ts';

const text = z.string().nullish();
const Parts = z.array(z.object({ text, refusal: text })).nullish();

const Whole = z.object({
  status: text,
  error: z.unknown().optional(),
  output: z
    .array(z.object({ type: z.string(), call_id: text, name: text, arguments: text, content: Parts, summary: Parts }))
    .nullish(),
  usage: z
    .object({ input_tokens: z.int().min(0), output_tokens: z.int().min(0) })
    .nullish()
    .catch(null),
});

const Event = z.object({ type: text, delta: z.unknown().optional(), response: Whole.nullish() });

function itemsOf(message: Message): object[] {
  const { role, content } = message;
  if (role === 'tool') return [{ type: 'function_call_output', call_id: message.tool_call_id, output: content }];
  if (role !== 'assistant') return [{ role, content }];
  return [
    ...(content ? [{ type: 'message', role, content: [{ type: 'output_text', text: content }] }] : []),
    ...(message.tool_calls ?? []).map((call) => ({ type: 'function_call', call_id: call.id, ...call.function })),
  ];
}

export function responsesBody({ model, messages, tools, options }: Question): object {
  const { temperature, reasoning, maxTokens } = options;
  return {
    model,
    input: messages.flatMap(itemsOf),
    max_output_tokens: maxTokens,
    store: false,
    ...(tools.length > 0 && {
      tools: tools.map((tool) => ({ type: tool.type, ...tool.function, strict: false })),
      tool_choice: options.tools === 'required' ? 'required' : 'auto',
    }),
    ...(temperature !== null && { temperature }),
    ...(reasoning !== null && { reasoning: { effort: reasoning } }),
  };
}

function finish({ status, output, usage }: z.infer<typeof Whole>, draft: Draft): void {
  const hasStreamed = !draft.isEmpty;
  for (const [index, item] of (output ?? []).entries()) {
    const words = [item.summary ?? [], item.content ?? []].flat().map((part) => part.text ?? part.refusal);
    if (item.type === 'function_call')
      draft.addToCall(index, item.call_id ?? '', item.name ?? '', item.arguments ?? '');
    else if (!hasStreamed && item.type === 'reasoning') draft.addReasoning(words.join(''));
    else if (!hasStreamed) draft.addContent(words.join(''));
  }
  if (output) draft.finishReason = status === 'incomplete' ? 'length' : 'stop';
  if (usage)
    draft.usage = { promptTokens: usage.input_tokens, completionTokens: usage.output_tokens, estimated: false };
}

/** Takes an event of a stream, or a whole response. */
export function readResponsesEvent(given: unknown, draft: Draft): void {
  const { type, delta, response } = Event.parse(given);
  if (!type) finish(Whole.parse(given), draft);
  else if (type === 'error') draft.error = given;
  else if (type === 'response.failed') draft.error = response?.error ?? 'the response failed';
  else if (response && ['response.completed', 'response.incomplete'].includes(type)) finish(response, draft);
  else if (/^response\.(output_text|refusal)\.delta$/.test(type)) draft.addContent(String(delta));
  else if (/^response\.reasoning(_summary)?_text\.delta$/.test(type)) draft.addReasoning(String(delta));
}
