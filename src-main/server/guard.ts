import { createHash, timingSafeEqual } from 'node:crypto';
import type { FastifyRequest } from 'fastify';

export interface Admission {
  /** Every request must carry it. */
  token?: string;
  /** The origins of web pages that may call, or `*`. */
  allowedOrigins: readonly string[];
}

export interface Rebuff {
  status: 401 | 403;
  detail: string;
}

export const isLoopback = (host: string): boolean => /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

export const isSameSecret = (given: string | null | undefined, secret: string): boolean =>
  typeof given === 'string' && timingSafeEqual(digest(given), digest(secret));

export const queryOf = ({ url }: FastifyRequest): URLSearchParams => new URLSearchParams(url.split('?')[1]);

/** In a header, as the password of the base address, or in the query: some clients can set only one of these. */
function tokensIn(request: FastifyRequest): (string | null | undefined)[] {
  const [scheme, value = ''] = request.headers.authorization?.split(' ') ?? [];
  const basic = Buffer.from(value, 'base64').toString();
  return [/^basic$/i.test(scheme ?? '') ? basic.slice(basic.indexOf(':') + 1) : value, queryOf(request).get('token')];
}

export const isOwnOrigin = ({ headers }: FastifyRequest): boolean =>
  URL.parse(headers.origin ?? '')?.host === headers.host;

/** Why a request may not come in, if it may not. `isPublic` is for what holds no secret and changes nothing. */
export function rebuffOf(request: FastifyRequest, admission: Admission, isPublic: boolean): Rebuff | undefined {
  const { token, allowedOrigins } = admission;
  const { origin } = request.headers;
  // A page can point its own name at 127.0.0.1. It cannot know the token.
  if (!token && !isLoopback(request.hostname))
    return { status: 403, detail: 'This server answers only as localhost. Start it with a token to use another name.' };
  const isAllowed = allowedOrigins.some((allowed) => allowed === '*' || allowed === origin);
  if (origin !== undefined && !isOwnOrigin(request) && !isAllowed)
    return { status: 403, detail: 'A web page may not call this server, unless --allow-origin names it.' };
  if (token && !isPublic && !tokensIn(request).some((given) => isSameSecret(given, token)))
    return { status: 401, detail: 'This server needs its token: send "Authorization: Bearer TOKEN".' };
  return undefined;
}
