import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import type { LoadTurn } from '#shared/loadtest.ts';
import { urlOf } from '../address.ts';
import type { Clock } from '../clock.ts';
import { preview, rootCauseOf } from '../failures.ts';
import { type Endpoint, withoutKeys } from '../settings.ts';

const TIMEOUT_SECONDS = 600;

const count = z.int().min(0).catch(0);
const Completion = z.object({
  choices: z.tuple([z.object({ finish_reason: z.string().catch('unknown') })], z.unknown()),
  usage: z.object({ prompt_tokens: count, completion_tokens: count }).catch({ prompt_tokens: 0, completion_tokens: 0 }),
});

export type Target = Pick<Endpoint, 'address' | 'key'>;
export type Answer = Omit<LoadTurn, 'agent' | 'turn_index' | 'started_at' | 'duration_secs'>;

/** Not `fetch`, which gives up after five minutes without a byte. A socket of its own cannot have gone stale. */
function post({ address, key }: Target, body: object, signal: AbortSignal): Promise<IncomingMessage> {
  const url = urlOf(address, 'chat/completions');
  const headers = { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) };
  // Importing these would load all of `fetch` with them, at every start of Brownout.
  const { request } = process.getBuiltinModule(url.protocol === 'https:' ? 'node:https' : 'node:http');
  return new Promise((resolve, reject) => {
    request(url, { method: 'POST', headers, signal, agent: false }, resolve)
      .on('error', reject)
      .end(JSON.stringify(body));
  });
}

function completionIn(body: string): z.infer<typeof Completion> | undefined {
  try {
    return Completion.parse(JSON.parse(body));
  } catch {
    return undefined;
  }
}

/** One chat completion, with no stream, retry or limit on concurrency. */
export async function measure(target: Target, body: object, clock: Clock, signal?: AbortSignal): Promise<Answer> {
  const late = new AbortController();
  const callOff = clock.alarm(TIMEOUT_SECONDS * 1000, () => late.abort());
  let status = 0;
  const failed = (why: string): Answer => ({
    prompt_tokens: 0,
    completion_tokens: 0,
    finish_reason: 'error',
    http_status: status,
    error: preview(withoutKeys(why, target)),
  });
  try {
    const response = await post(target, body, AbortSignal.any(signal ? [signal, late.signal] : [late.signal]));
    status = response.statusCode ?? 0;
    const reply = await text(response);
    const completion = status === 200 ? completionIn(reply) : undefined;
    if (!completion) return failed(`${status === 200 ? 'not a completion' : `HTTP ${status}`}: ${reply}`);
    return { ...completion.usage, ...completion.choices[0], http_status: status, error: null };
  } catch (error) {
    return failed(late.signal.aborted ? `no reply in ${TIMEOUT_SECONDS} s` : rootCauseOf(error));
  } finally {
    callOff();
  }
}
