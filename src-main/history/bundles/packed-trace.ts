import { z } from 'zod';
import { ModelOptions, type Trace, WireApi } from '#shared/inference.ts';

const text = z.string();
const type = z.literal('function');
const places = z.array(z.int().min(0));

const ToolCall = z.object({ id: text, type, function: z.object({ name: text, arguments: text }) });
const Failure = z.object({ kind: text, status: z.number().nullable(), message: text });

const Message = z.discriminatedUnion('role', [
  z.object({ role: z.enum(['system', 'user']), content: text }),
  z.object({ role: z.literal('assistant'), content: text, tool_calls: z.array(ToolCall).optional() }),
  z.object({ role: z.literal('tool'), content: text, tool_call_id: text }),
]);

const Tool = z.object({
  type,
  function: z.object({ name: text, description: text, parameters: z.record(text, z.unknown()) }),
});

export const Usage = z.object({ promptTokens: z.number(), completionTokens: z.number(), estimated: z.boolean() });

const Reply = z.object({
  text,
  reasoning: text,
  toolCalls: z.array(ToolCall),
  finishReason: text,
  usage: Usage,
});

const Call = z.object({
  role: text,
  step: z.int().nullable(),
  startedAt: text,
  endpoint: text,
  model: text,
  api: WireApi,
  fallback: z.boolean(),
  latencyMs: z.number(),
  totalMs: z.number(),
  options: ModelOptions,
  retries: z.array(Failure.extend({ endpoint: text, waitedMs: z.number() })),
  reply: Reply.nullable(),
  error: Failure.nullable(),
  messages: places,
  tools: places,
});

export const WholeTrace = z
  .object({ messages: z.array(Message), tools: z.array(Tool), calls: z.array(Call) })
  .refine(({ messages, tools, calls }) =>
    calls.every((call) => call.messages.every((at) => messages[at]) && call.tools.every((at) => tools[at])),
  );

/** Checked but not rebuilt: a prompt keeps the order of its keys, as it was sent. */
export const PackedTrace = z.custom<Trace>(
  (value) => WholeTrace.safeParse(value).success,
  'the calls to models cannot be read',
);
