import { type Call, type CallProgress, ENDPOINT_PRESETS, type Reply, type Retry } from '#shared/inference.ts';
import { isSameServer, shownAddress } from './address.ts';
import type { Clock } from './clock.ts';
import { EndpointError } from './failures.ts';
import type { Limiter } from './limiter.ts';
import { Patience } from './retries.ts';
import type { Endpoint, InferenceSettings } from './settings.ts';
import type { Question } from './wire/draft.ts';
import type { Dialect } from './wire/exchange.ts';

export interface Plumbing {
  limiter: Limiter;
  clock: Clock;
}

export interface Listener {
  tell?(progress: CallProgress): void;
  signal?: AbortSignal;
}

/** What became of a question: all that a trace holds but for who asked. */
export interface Outcome {
  call: Omit<Call, 'role' | 'step'>;
  result: Reply | EndpointError;
}

const dialectOf = ({ address, api }: Endpoint): Dialect => ({
  api,
  isStrict: isSameServer(address, ENDPOINT_PRESETS.openai.address),
});

/** Some refusals say how the model wants to be asked. */
function corrected(dialect: Dialect, { hints, message }: EndpointError): Dialect | undefined {
  if (dialect.api !== 'chat' || ![400, 404].includes(hints.status ?? 0)) return undefined;
  if (/v1\/responses|responses api/i.test(message)) return { ...dialect, api: 'responses' };
  const wantsStrict = /use .?max_completion_tokens|chat_template_kwargs/i.test(message);
  return wantsStrict && !dialect.isStrict ? { ...dialect, isStrict: true } : undefined;
}

/** Asks until there is a reply or no hope of one. Once it has turned to the fallback, it stays there. */
export class Client {
  readonly #plumbing: Plumbing;
  readonly #fallback: InferenceSettings['fallback'];
  #endpoint: Endpoint;
  #dialect: Dialect;
  #hasFallenBack = false;

  constructor({ endpoint, fallback }: Pick<InferenceSettings, 'endpoint' | 'fallback'>, plumbing: Plumbing) {
    this.#plumbing = plumbing;
    this.#fallback = fallback;
    this.#endpoint = endpoint;
    this.#dialect = dialectOf(endpoint);
  }

  /** A failure or an abort is an outcome too, so that it can be traced. */
  async complete(question: Question, listener: Listener = {}): Promise<Outcome> {
    const { clock } = this.#plumbing;
    const began = clock.now();
    const retries: Retry[] = [];
    let patience = new Patience(this.#endpoint.retrySeconds * 1000);
    for (;;) {
      const model = (this.#hasFallenBack && this.#fallback?.model) || question.model;
      const endpoint = shownAddress(this.#endpoint.address);
      const { result, latencyMs } = await this.#attempt({ ...question, model }, listener);
      const hasFailed = result instanceof EndpointError;
      if (hasFailed) {
        const waitedMs = this.#correctsDialect(result) ? 0 : patience.waitAfter(result, clock.now());
        if (waitedMs !== undefined || this.#fallsBack(result, listener)) {
          retries.push({ ...result.failure, endpoint, waitedMs: waitedMs ?? 0 });
          if (waitedMs === undefined) patience = new Patience(this.#endpoint.retrySeconds * 1000);
          else if (waitedMs > 0) await this.#wait(waitedMs, result, listener);
          continue;
        }
      }
      const call = {
        ...question,
        startedAt: new Date(began).toISOString(),
        endpoint,
        model,
        api: this.#dialect.api,
        fallback: this.#hasFallenBack,
        latencyMs,
        totalMs: Math.round(clock.now() - began),
        retries,
        reply: hasFailed ? null : result,
        error: hasFailed ? result.failure : null,
      };
      return { call, result };
    }
  }

  async #attempt(
    question: Question,
    { tell = () => {}, signal }: Listener,
  ): Promise<{ result: Outcome['result']; latencyMs: number }> {
    const { limiter, clock } = this.#plumbing;
    const { exchange } = await import('./wire/exchange.ts');
    const endpoint = this.#endpoint;
    const capacity = { server: new URL(endpoint.address).origin, concurrency: endpoint.concurrency };
    let sentAt: number | undefined;
    const send = (): Promise<Reply> => {
      sentAt = clock.now();
      tell({ kind: 'attempt' });
      return exchange({ endpoint, clock, signal }, question, this.#dialect, tell);
    };
    const result = await limiter.run(capacity, send, signal).catch((error: unknown) => {
      if (signal?.aborted) return new EndpointError(endpoint, 'cancelled', '');
      if (error instanceof EndpointError) return error;
      throw error;
    });
    return { result, latencyMs: sentAt === undefined ? 0 : Math.round(clock.now() - sentAt) };
  }

  async #wait(ms: number, { message }: EndpointError, { tell, signal }: Listener): Promise<void> {
    tell?.({ kind: 'waiting', ms, reason: message });
    // After an abort, the next attempt ends before it is sent.
    await this.#plumbing.clock.sleep(ms, signal).catch(() => {});
  }

  #correctsDialect(error: EndpointError): boolean {
    const dialect = corrected(this.#dialect, error);
    if (dialect) this.#dialect = dialect;
    return dialect !== undefined;
  }

  #fallsBack({ kind, message }: EndpointError, { tell }: Listener): boolean {
    // The asker can mend an overflow, or do without tools.
    if (!this.#fallback || this.#hasFallenBack || ['cancelled', 'overflow', 'no-tools'].includes(kind)) return false;
    this.#hasFallenBack = true;
    this.#endpoint = this.#fallback.endpoint;
    this.#dialect = dialectOf(this.#endpoint);
    tell?.({ kind: 'fallback', endpoint: shownAddress(this.#endpoint.address), reason: message });
    return true;
  }
}
