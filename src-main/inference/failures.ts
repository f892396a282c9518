import { UserError } from '#engine/errors.ts';
import { plainText } from '#shared/escapes.ts';
import type { Failure, FailureKind } from '#shared/inference.ts';
import { shownAddress } from './address.ts';
import { type Endpoint, withoutKeys } from './settings.ts';

const PREVIEW_CHARS = 300;

const SUMMARIES: Record<FailureKind, string> = {
  unreachable: 'cannot be reached. Check the address, and that the server is running',
  silent: 'stopped answering',
  busy: 'is loading or overloaded',
  'rate-limit': 'asks for fewer requests',
  'server-error': 'had an error of its own',
  cut: 'broke off in the middle of its reply',
  'bad-reply': 'sent something that is not a completion',
  quota: 'has no quota or credit left for this key',
  key: 'wants a valid key',
  'not-found': 'does not know this model or path',
  overflow: 'has too small a context window for the prompt',
  'no-tools': 'does not take tools for this model',
  refused: 'refused the request',
  cancelled: 'was no longer waited for',
};

const OVERFLOW = /context.?(length|size|window)|too many tokens|(prompt|input) is too long|`inputs` tokens/i;
const WINDOW = /(?:"n_ctx":\s*|maximum context length is |context size \(|must be <= )(\d+)/;
const NO_TOOLS = /(support|unknown|unrecognized).{0,40}\btool|\btool.{0,60}(not supported|unsupported|requires)/i;
/** As OpenSSL and Electron's BoringSSL put it. */
const NOT_TLS = /wrong.version.number/i;

interface Hints {
  status?: number;
  retryAfterMs?: number;
  /** The window that an overflow's message names. */
  contextTokens?: number;
}

/** The endpoint failed, not the model. Its message holds no key. */
export class EndpointError extends UserError {
  readonly kind: FailureKind;
  readonly hints: Hints;

  constructor(endpoint: Pick<Endpoint, 'address' | 'key'>, kind: FailureKind, detail: string, hints: Hints = {}) {
    const said = [hints.status && `HTTP ${hints.status}`, preview(withoutKeys(detail, endpoint))].filter(Boolean);
    super(`${shownAddress(endpoint.address)} ${SUMMARIES[kind]}${said.length > 0 ? ` (${said.join(': ')})` : ''}.`);
    this.kind = kind;
    this.hints = hints;
  }

  get failure(): Failure {
    return { kind: this.kind, status: this.hints.status ?? null, message: this.message };
  }
}

/** The start of someone else's text, on one line and harmless to a terminal. */
export function preview(text: string, length: number = PREVIEW_CHARS): string {
  const line = plainText(text).replace(/\s+/g, ' ').trim();
  return line.length > length ? `${line.slice(0, length).toWellFormed()}…` : line;
}

function kindOf(status: number | undefined, body: string): FailureKind {
  if (status === 401 || status === 403) return 'key';
  if (status === 402 || /insufficient_quota/.test(body)) return 'quota';
  if (status === 429) return 'rate-limit';
  if (status === 413 || OVERFLOW.test(body)) return 'overflow';
  if (NO_TOOLS.test(body)) return 'no-tools';
  if (status === 404 || status === 405) return 'not-found';
  if (status === undefined) return 'server-error';
  if ([408, 409, 502, 503, 504, 529].includes(status)) return 'busy';
  return status >= 500 ? 'server-error' : 'refused';
}

function retryAfterMs(headers: Headers | undefined, now: number): number | undefined {
  const text = headers?.get('retry-after');
  if (!text) return undefined;
  const ms = Number.isNaN(Number(text)) ? Date.parse(text) - now : Number(text) * 1000;
  return ms >= 0 ? ms : undefined;
}

function wordsOf(error: unknown): string {
  if (typeof error !== 'string') {
    const message = error instanceof Object && 'message' in error ? error.message : undefined;
    return typeof message === 'string' ? message : (JSON.stringify(error) ?? '');
  }
  if (!/^\s*</.test(error)) return error;
  return `a web page: ${/<title>([^<]*)/i.exec(error)?.[1] ?? error.replace(/<[^<>]*>/g, ' ')}`;
}

export interface Refusal {
  /** Absent for an error that came inside a stream. */
  status?: number;
  /** The body's `error`, in whatever shape, or else its text. */
  error: unknown;
  headers?: Headers;
}

export function refusalError(endpoint: Endpoint, { status, error, headers }: Refusal, now: number): EndpointError {
  const body = JSON.stringify(error) ?? '';
  return new EndpointError(endpoint, kindOf(status, body), wordsOf(error), {
    status,
    retryAfterMs: retryAfterMs(headers, now),
    contextTokens: Number(WINDOW.exec(body)?.[1]) || undefined,
  });
}

export function badReply(endpoint: Endpoint, body: string): EndpointError {
  return new EndpointError(endpoint, 'bad-reply', wordsOf(body) || 'an empty body');
}

/** "fetch failed" says nothing; the error at the bottom says ECONNREFUSED. */
export function rootCauseOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (error instanceof AggregateError) return rootCauseOf(error.errors[0]);
  if (error.cause) return rootCauseOf(error.cause);
  return NOT_TLS.test(error.message) ? 'it does not speak HTTPS, so try http://' : error.message;
}
