import { z } from 'zod';
import { type EndpointReport, type ListedModel, ModelOptions, type Tool } from '#shared/inference.ts';
import { shownAddress } from './address.ts';
import { Client, type Outcome, type Plumbing } from './client.ts';
import { badReply, EndpointError, preview } from './failures.ts';
import { type Endpoint, withoutKeys } from './settings.ts';

const LIST_SECONDS = 15;
const REPLY_SECONDS = 90;
const REPLY_TOKENS = 1024;

const size = z.int().positive().optional().catch(undefined);
const ModelList = z.object({
  data: z
    .array(
      z.object({
        id: z.string(),
        max_model_len: size,
        meta: z.object({ n_ctx: size }).nullish(),
        providers: z.array(z.object({ context_length: size })).nullish(),
      }),
    )
    // Ollama, before any model is pulled.
    .nullable(),
});

const PING: Tool = {
  type: 'function',
  function: {
    name: 'ping',
    description: 'Checks that a host answers.',
    parameters: { type: 'object', properties: { host: { type: 'string' } }, required: ['host'] },
  },
};

type Check = EndpointReport['checks'][number];

/** Throws `EndpointError`. */
export async function listModels(
  endpoint: Endpoint,
  { clock }: Plumbing,
  signal?: AbortSignal,
): Promise<ListedModel[]> {
  const { fetchModels } = await import('./wire/exchange.ts');
  const idleSeconds = Math.min(endpoint.idleSeconds, LIST_SECONDS);
  const list = ModelList.safeParse(await fetchModels({ endpoint: { ...endpoint, idleSeconds }, clock, signal }));
  if (!list.success) throw badReply(endpoint, 'no list of models');
  return (list.data.data ?? []).map(({ id, max_model_len, meta, providers }) => ({
    id: withoutKeys(id, endpoint),
    contextTokens: max_model_len ?? meta?.n_ctx ?? providers?.[0]?.context_length ?? null,
  }));
}

function replyCheck({ call, result }: Outcome): Check {
  if (result instanceof EndpointError) return { name: 'reply', passed: false, detail: result.message };
  return { name: 'reply', passed: true, detail: `${preview(call.model)} answered in ${call.latencyMs} ms.` };
}

function toolsCheck({ result }: Outcome): Check {
  const advice = 'Agents can use it in plain-text mode.';
  if (result instanceof EndpointError) return { name: 'tools', passed: false, detail: `${result.message} ${advice}` };
  const passed = result.toolCalls.length > 0;
  return { name: 'tools', passed, detail: passed ? 'It calls tools.' : `It did not call the tool. ${advice}` };
}

/** Tries each thing once. A list of models proves no key, so only a reply makes it `ok`. */
export async function testEndpoint(
  given: Endpoint,
  chosen: string | null,
  plumbing: Plumbing,
  signal?: AbortSignal,
): Promise<EndpointReport> {
  const endpoint = { ...given, retrySeconds: 0, idleSeconds: Math.min(given.idleSeconds, REPLY_SECONDS) };
  const listed = await listModels(endpoint, plumbing, signal).catch((error: unknown) => {
    if (error instanceof EndpointError) return error;
    throw error;
  });
  const hasList = !(listed instanceof EndpointError);
  const models = hasList ? listed : [];
  const checks: Check[] = [
    { name: 'models', passed: hasList, detail: hasList ? `It lists ${models.length}.` : listed.message },
  ];
  const report = (ok: boolean): EndpointReport => ({ endpoint: shownAddress(endpoint.address), ok, checks, models });
  if (!hasList && ['unreachable', 'silent'].includes(listed.kind)) return report(false);
  const model = chosen ?? (models.length === 1 ? models[0]?.id : undefined);
  if (!model) {
    checks.push({ name: 'reply', passed: false, detail: 'No model is chosen.' });
    return report(false);
  }
  const client = new Client({ endpoint, fallback: null }, plumbing);
  const options = ModelOptions.parse({ maxTokens: REPLY_TOKENS });
  const ask = (content: string, tools: Tool[]): Promise<Outcome> =>
    client.complete({ model, options, tools, messages: [{ role: 'user', content }] }, { signal });
  const reply = replyCheck(await ask('Say hello, in one word.', []));
  checks.push(reply);
  if (reply.passed) checks.push(toolsCheck(await ask('Ping the host web1.', [PING])));
  return report(reply.passed);
}
