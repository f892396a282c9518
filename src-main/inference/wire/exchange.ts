// One request to an endpoint, with no retry. It is loaded on first use, since most runs never need the SDK.
import OpenAI, { APIConnectionError, APIError } from 'openai';
import { ZodError } from 'zod';
import type { CallProgress, Reply, WireApi } from '#shared/inference.ts';
import { urlOf } from '../address.ts';
import type { Clock } from '../clock.ts';
import { badReply, EndpointError, refusalError, rootCauseOf } from '../failures.ts';
import { type Endpoint, withoutKeys } from '../settings.ts';
import { chatBody, readChatChunk } from './chat.ts';
import { Draft, type Question } from './draft.ts';
import { readResponsesEvent, responsesBody } from './responses.ts';

/** Far beyond any token limit, so only an endpoint that never stops meets it. */
const MOST_CHUNKS = 1_000_000;

export interface Dialect {
  api: WireApi;
  isStrict: boolean;
}

export interface Line {
  endpoint: Endpoint;
  clock: Clock;
  signal?: AbortSignal;
}

function sdkFor({ address, key }: Endpoint): OpenAI {
  const headers = { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) };
  return new OpenAI({
    baseURL: address,
    apiKey: 'unused',
    maxRetries: 0,
    logLevel: 'off',
    // The SDK adds headers from OPENAI_* variables whoever the provider is, and a redirect could lead anywhere.
    fetch: (url, init) => fetch(url, { ...init, headers, redirect: 'manual' }),
  });
}

function explained(error: unknown, { endpoint, clock }: Line): EndpointError {
  if (error instanceof EndpointError) return error;
  if (error instanceof APIConnectionError) return new EndpointError(endpoint, 'unreachable', rootCauseOf(error));
  if (error instanceof APIError) {
    const { status, headers, message } = error;
    return refusalError(endpoint, { status, headers, error: error.error ?? message.replace(/^\d+ /, '') }, clock.now());
  }
  if (error instanceof SyntaxError || error instanceof ZodError) return badReply(endpoint, 'data of an unknown shape');
  return new EndpointError(endpoint, 'cut', rootCauseOf(error));
}

/** Gives up on `work` when it has not called `heard` for too long. Whatever goes wrong is an `EndpointError`. */
async function watched<Value>(
  line: Line,
  work: (signal: AbortSignal, heard: () => void) => Promise<Value>,
): Promise<Value> {
  const { endpoint, clock, signal } = line;
  const silence = new AbortController();
  let callOff = (): void => {};
  const heard = (): void => {
    callOff();
    callOff = clock.alarm(endpoint.idleSeconds * 1000, () => silence.abort());
  };
  heard();
  try {
    return await work(signal ? AbortSignal.any([signal, silence.signal]) : silence.signal, heard);
  } catch (error) {
    if (silence.signal.aborted) throw new EndpointError(endpoint, 'silent', `nothing for ${endpoint.idleSeconds} s`);
    throw explained(error, line);
  } finally {
    callOff();
  }
}

async function jsonOf(response: Response, { endpoint, clock }: Line): Promise<unknown> {
  const body = await response.text();
  if (!/^\s*[{[]/.test(body)) throw badReply(endpoint, body);
  const value: { error?: unknown } = JSON.parse(body);
  if (value.error) throw refusalError(endpoint, { error: value.error }, clock.now());
  return value;
}

export function fetchModels(line: Line): Promise<unknown> {
  const url = urlOf(line.endpoint.address, 'models').href;
  return watched(line, async (signal) => jsonOf(await sdkFor(line.endpoint).get(url, { signal }).asResponse(), line));
}

export function exchange(
  line: Line,
  question: Question,
  { api, isStrict }: Dialect,
  tell: (progress: CallProgress) => void,
): Promise<Reply> {
  const { endpoint, clock } = line;
  const url = urlOf(endpoint.address, api === 'chat' ? 'chat/completions' : 'responses').href;
  const fields =
    api === 'chat'
      ? { ...chatBody(question, isStrict), stream_options: { include_usage: true } }
      : responsesBody(question);
  return watched(line, async (signal, heard) => {
    const { data, response } = await sdkFor(endpoint)
      .post<AsyncIterable<unknown>>(url, { body: { ...fields, stream: true }, stream: true, signal })
      .withResponse();
    const isStream = response.headers.get('content-type')?.includes('event-stream');
    const draft = new Draft(tell);
    let count = 0;
    for await (const chunk of isStream ? data : [await jsonOf(response, line)]) {
      heard();
      (api === 'chat' ? readChatChunk : readResponsesEvent)(chunk, draft);
      if (draft.error) throw refusalError(endpoint, { error: draft.error }, clock.now());
      if (++count > MOST_CHUNKS) throw badReply(endpoint, 'a stream with no end');
    }
    // A stream that is cut or aborted just ends, with no error.
    if (draft.finishReason === undefined)
      throw draft.isEmpty ? badReply(endpoint, 'no choices') : new EndpointError(endpoint, 'cut', '');
    if (draft.finishReason === 'error') throw new EndpointError(endpoint, 'cut', '');
    return draft.reply(question, (text) => withoutKeys(text, endpoint));
  });
}
