import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import type { Failure, Response } from '../../../services/traffic/http.ts';
import { type Bytes, joinLines } from '../../../text/bytes.ts';
import { SECOND } from '../../../text/time.ts';
import { isCertificateProblem, VERIFY_ERRORS } from '../../../world/network/certificates.ts';
import { type Call, exchange, headLines, lookUp, parseUrl, redirectOf, type Url } from '../web.ts';
import { handshakeLines } from './handshake.ts';
import type { CurlOptions } from './options.ts';
import { headersFor, numberOption } from './request.ts';

const USUAL_REDIRECTS = 50;
const CERTIFICATE_ADVICE = `More details here: https://curl.se/docs/sslcerts.html

curl failed to verify the legitimacy of the server and therefore could not
establish a secure connection to it. To learn more about this situation and
how to fix it, please visit the web page mentioned above.`;

export type Problem = readonly [code: number, message: Bytes];

/** What came of one URL, with its redirects. */
export interface Transfer {
  url?: Url;
  method: string;
  /** Set once a connection has been made. */
  address?: string;
  sent: Bytes | undefined;
  /** The headers of every response, as they came. */
  heads: Bytes;
  response?: Response;
  redirects: number;
  ms: number;
  problem?: Problem;
}

const CONNECT_FAILURES: readonly Failure[] = ['refused', 'timeout', 'unreachable', 'no-port'];

function problemOf(failure: Failure, { url, connectMs, totalMs }: Call, ms: number): Problem {
  const failed = `Failed to connect to ${url.name} port ${url.port} after ${failure === 'refused' ? 0 : ms} ms`;
  switch (failure) {
    case 'timeout':
      return [
        28,
        `${failed}: ${ms >= Math.min(connectMs, totalMs) ? 'Timeout was reached' : "Couldn't connect to server"}`,
      ];
    case 'no-answer':
      return [28, `Operation timed out after ${ms} milliseconds with 0 bytes received`];
    case 'closed':
      return [52, 'Empty reply from server'];
    case 'not-http':
      return [1, 'Received HTTP/0.9 when not allowed'];
    case 'not-tls':
      return [35, 'OpenSSL/3.0.16: error:0A00010B:SSL routines::wrong version number'];
    case 'wrong-certificate':
      return [
        60,
        `SSL: no alternative certificate subject name matches target host name '${url.name}'\n${CERTIFICATE_ADVICE}`,
      ];
    case 'expired-certificate':
    case 'early-certificate':
    case 'unknown-issuer':
      return [60, `SSL certificate problem: ${VERIFY_ERRORS[failure][1]}\n${CERTIFICATE_ADVICE}`];
    default:
      return [7, `${failed}: Couldn't connect to server`];
  }
}

/** The lines of `-v` from the connection to the end of the request. */
function conversation(proc: Proc, call: Call, answer: Response | Failure): Bytes[] {
  const { url, address, method, headers, body } = call;
  if (answer === 'refused') return [`* connect to ${address} port ${url.port} failed: Connection refused`];
  if (answer === 'unreachable') return [`* connect to ${address} port ${url.port} failed: No route to host`];
  if (answer === 'no-port') return [`* Immediate connect fail for ${address}: Cannot assign requested address`];
  if (answer === 'timeout') return [];
  const lines = [`* Connected to ${url.name} (${address}) port ${url.port} (#0)`];
  if (answer === 'not-tls') return lines;
  if (url.scheme === 'https') lines.push(...handshakeLines(proc, call));
  if (typeof answer === 'string' && isCertificateProblem(answer)) return lines;
  const request = [`${method} ${url.path} HTTP/1.1`, ...headers.map(([name, value]) => `${name}: ${value}`), ''];
  return [...lines, ...request.map((line) => `> ${line}\r`), ...(body ? [`} [${body.length} bytes data]`] : [])];
}

function* request(proc: Proc, options: CurlOptions, url: Url, transfer: Transfer): Run<Response | Problem> {
  const startedAt = proc.world.now;
  const tell = (lines: readonly Bytes[]): void => proc.printError(options.verbose ? joinLines(lines) : '');
  const totalMs = Math.max(1, (numberOption('--max-time', options.maxTime) || Infinity) * SECOND - transfer.ms);
  const connectMs = (numberOption('--connect-timeout', options.connectTimeout) || Infinity) * SECOND;
  const pinned = options.resolve.find((entry) => entry.startsWith(`${url.name}:${url.port}:`))?.split(':')[2];
  const patienceMs = Math.min(totalMs, connectMs);
  const resolved = yield* lookUp(proc, pinned ?? url.name, patienceMs);
  if (proc.world.now - startedAt >= patienceMs) return [28, `Resolving timed out after ${patienceMs} milliseconds`];
  if (typeof resolved === 'string') return [6, `Could not resolve host: ${url.name}`];
  const { address } = resolved;
  const { method, sent } = transfer;
  const headers = headersFor(options, url, sent);
  const call = { url, address, method, headers, body: sent ?? '', verifies: !options.insecure, connectMs, totalMs };
  tell([`*   Trying ${address}:${url.port}...`]);
  const answer = yield* exchange(proc, call);
  if (options.verbose) tell(conversation(proc, call, answer));
  if (typeof answer !== 'string' || !CONNECT_FAILURES.includes(answer)) transfer.address = address;
  if (typeof answer === 'string') return problemOf(answer, call, proc.world.now - startedAt);
  const head = [...headLines(answer, proc.world.now), ''];
  tell(head.map((line) => `< ${line}\r`));
  transfer.heads += joinLines(head, '\r\n');
  return answer;
}

function usualMethod(options: CurlOptions, sent: Bytes | undefined): string {
  if (options.head) return 'HEAD';
  return sent === undefined ? 'GET' : 'POST';
}

export function* transferUrl(proc: Proc, options: CurlOptions, first: Bytes, sent: Bytes | undefined): Run<Transfer> {
  const startedAt = proc.world.now;
  const mostRedirects = numberOption('--max-redirs', options.maxRedirects) ?? USUAL_REDIRECTS;
  const transfer: Transfer = { method: 'GET', sent, heads: '', redirects: 0, ms: 0 };
  for (let text = first; ; transfer.redirects++) {
    const url = parseUrl(text);
    if (typeof url === 'string') return { ...transfer, problem: [3, 'URL using bad/illegal format or missing URL'] };
    transfer.url = url;
    transfer.method = options.method ?? usualMethod(options, transfer.sent);
    const answer = yield* request(proc, options, url, transfer);
    transfer.ms = proc.world.now - startedAt;
    if (!('status' in answer)) return { ...transfer, problem: answer };
    transfer.response = transfer.method === 'HEAD' ? { ...answer, body: '' } : answer;
    if (answer.status >= 400 && (options.fail || options.failWithBody))
      return { ...transfer, problem: [22, `The requested URL returned error: ${answer.status}`] };
    const next = options.follow && redirectOf(url, answer);
    if (!next) return transfer;
    if (transfer.redirects >= mostRedirects)
      return { ...transfer, problem: [47, `Maximum (${mostRedirects}) redirects followed`] };
    if (options.verbose) proc.printError(`* Issue another request to this URL: '${next}'\n`);
    if (answer.status <= 303) transfer.sent = undefined;
    text = next;
  }
}
