import { z } from 'zod';
import { Seat } from './team.ts';

export const REASONING_EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh'] as const;
export const TOOL_MODES = ['required', 'auto', 'text'] as const;

/** How a model is asked. Null leaves a setting to the endpoint. */
export const ModelOptions = z.object({
  temperature: z.number().min(0).max(2).nullable().default(null),
  reasoning: z.enum(REASONING_EFFORTS).nullable().default(null),
  /** A `tool_choice`, or `text` for a model without tools. */
  tools: z.enum(TOOL_MODES).default('required'),
  /** For one reply, its reasoning included. */
  maxTokens: z.int().min(1).default(4096),
  /** A first guess. An endpoint that has less corrects it. */
  contextTokens: z.int().min(1024).default(32_768),
  /** Prompts and replies of one episode, over all seats. */
  tokenBudget: z.int().min(1).default(1_000_000),
});
export type ModelOptions = z.infer<typeof ModelOptions>;

export const WireApi = z.enum(['chat', 'responses']);
export type WireApi = z.infer<typeof WireApi>;

export interface ToolCall {
  id: string;
  type: 'function';
  function: { name: string; arguments: string };
}

/** In the shape of chat completions, whichever API carried it. */
export type Message =
  | { role: 'system' | 'user'; content: string }
  | { role: 'assistant'; content: string; tool_calls?: ToolCall[] }
  | { role: 'tool'; content: string; tool_call_id: string };

export interface Tool {
  type: 'function';
  function: { name: string; description: string; parameters: Record<string, unknown> };
}

export interface Prompt {
  messages: Message[];
  tools: Tool[];
}

export interface Usage {
  promptTokens: number;
  /** Reasoning included. */
  completionTokens: number;
  /** The endpoint gave no count, so it comes from the length of the text. */
  estimated: boolean;
}

export interface Reply {
  text: string;
  reasoning: string;
  toolCalls: ToolCall[];
  finishReason: string;
  usage: Usage;
}

export type FailureKind =
  | 'unreachable'
  | 'silent'
  | 'busy'
  | 'rate-limit'
  | 'server-error'
  | 'cut'
  | 'bad-reply'
  | 'quota'
  | 'key'
  | 'not-found'
  | 'overflow'
  | 'no-tools'
  | 'refused'
  | 'cancelled';

export interface Failure {
  kind: FailureKind;
  /** The HTTP status, if there was one. */
  status: number | null;
  message: string;
}

/** An attempt that failed, and was followed by another. */
export interface Retry extends Failure {
  endpoint: string;
  waitedMs: number;
}

/** One question to a model, with every attempt that it took. */
export interface Call extends Prompt {
  /** A seat, or another part such as a coach. */
  role: string;
  /** The step that it was to decide. The last call of an episode may have led to none. */
  step: number | null;
  startedAt: string;
  /** Of the last attempt, as are `model`, `api`, `fallback` and `latencyMs`. It has no query, which may hold a key. */
  endpoint: string;
  model: string;
  api: WireApi;
  fallback: boolean;
  latencyMs: number;
  /** With the retries, and the wait for a free slot. */
  totalMs: number;
  options: ModelOptions;
  retries: Retry[];
  reply: Reply | null;
  error: Failure | null;
}

/** A call whose messages and tools are places in the lists of its trace. */
export interface TracedCall extends Omit<Call, 'messages' | 'tools'> {
  messages: number[];
  tools: number[];
}

/** The calls of an episode. Each distinct message and tool is held once. */
export interface Trace {
  messages: Message[];
  tools: Tool[];
  calls: TracedCall[];
}

/** Enough of a call to list it. `index` is its place in the trace. */
export interface ListedCall extends Pick<Call, 'role' | 'step'> {
  index: number;
  /** Null if it failed. */
  usage: Usage | null;
}

/** What happens during a call. Text that came before an `attempt` is void. */
export type CallProgress =
  | { kind: 'attempt' }
  | { kind: 'text' | 'reasoning'; text: string }
  | { kind: 'waiting'; ms: number; reason: string }
  | { kind: 'fallback'; endpoint: string; reason: string };

export interface Activity extends Pick<Call, 'role' | 'step'> {
  episode: string;
  progress: CallProgress;
}

export interface ListedModel {
  id: string;
  contextTokens: number | null;
}

/** What came of testing an endpoint. */
export interface EndpointReport {
  endpoint: string;
  ok: boolean;
  checks: { name: 'models' | 'reply' | 'tools'; passed: boolean; detail: string }[];
  models: ListedModel[];
}

export const ENDPOINT_PRESETS = {
  ollama: { title: 'Ollama', address: 'http://127.0.0.1:11434/v1', needsKey: false },
  'llama-server': { title: 'llama-server', address: 'http://127.0.0.1:8080/v1', needsKey: false },
  vllm: { title: 'vLLM', address: 'http://127.0.0.1:8000/v1', needsKey: false },
  openai: { title: 'OpenAI', address: 'https://api.openai.com/v1', needsKey: true },
  huggingface: { title: 'Hugging Face router', address: 'https://router.huggingface.co/v1', needsKey: true },
} as const;

export function promptOf(trace: Trace, call: TracedCall): Prompt {
  return {
    messages: call.messages.flatMap((place) => trace.messages[place] ?? []),
    tools: call.tools.flatMap((place) => trace.tools[place] ?? []),
  };
}

export const totalOf = (usage: Usage): number => usage.promptTokens + usage.completionTokens;

/** The coach and the judge are no players, and their calls count toward nobody's tokens. */
export const isByPlayer = ({ role }: Pick<Call, 'role'>): boolean => Seat.safeParse(role).success;

export const usageOf = (calls: readonly Pick<Call, 'reply'>[]): Usage =>
  sumOf(calls.flatMap(({ reply }) => reply?.usage ?? []));

export function sumOf(used: readonly Usage[]): Usage {
  return {
    promptTokens: used.reduce((sum, usage) => sum + usage.promptTokens, 0),
    completionTokens: used.reduce((sum, usage) => sum + usage.completionTokens, 0),
    estimated: used.some((usage) => usage.estimated),
  };
}
