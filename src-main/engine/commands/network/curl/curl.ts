import { NotSimulated } from '../../../errors.ts';
import { defineCommand } from '../../../kernel/command.ts';
import { UsageError } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { MINUTE, SECOND } from '../../../text/time.ts';
import { attempt, SystemError } from '../../../world/errno.ts';
import { parseUrl } from '../web.ts';
import { CURL_NOT_SIMULATED, CURL_OPTIONS, type CurlOptions } from './options.ts';
import { progressMeter, writeOut } from './report.ts';
import { dataOf, numberOption, valueOrFile } from './request.ts';
import { type Problem, type Transfer, transferUrl } from './transfer.ts';

const ADVICE = "curl: try 'curl --help' or 'curl --manual' for more information\n";
const PASSING_STATUSES = [408, 429, 500, 502, 503, 504];
const LONGEST_RETRY_WAIT_MS = 10 * MINUTE;
const WRITE_FAILURE: Problem = [23, 'Failure writing output to destination'];

/** One URL, and where its body goes. `-` is standard output. */
interface Errand {
  url: Bytes;
  data: Bytes | undefined;
  destination: Bytes;
}

function save(proc: Proc, options: CurlOptions, path: Bytes, text: Bytes): Problem | undefined {
  const stream = path === '-' ? proc.stream(1) : attempt(() => proc.openToWrite(path, 'truncate'));
  if (stream instanceof SystemError) {
    if (!options.silent) proc.printError(`Warning: Failed to open the file ${path}: ${stream.message}\n`);
    return WRITE_FAILURE;
  }
  const failure = attempt(() => proc.write(stream, text));
  if (path !== '-') proc.release(stream);
  return failure instanceof SystemError ? WRITE_FAILURE : undefined;
}

function deliver(proc: Proc, options: CurlOptions, destination: Bytes, transfer: Transfer): Problem | undefined {
  const { response, heads, problem, url } = transfer;
  const toTerminal = destination === '-' && proc.stream(1).terminal !== undefined;
  const body = problem && !(problem[0] === 22 && options.failWithBody) ? '' : (response?.body ?? '');
  const text = (options.include || options.head ? heads : '') + body;
  const tell = (lines: Bytes): void => proc.printError(options.verbose ? lines : '');
  if (body && !toTerminal) tell(`{ [${body.length} bytes data]\n`);
  if (url && !toTerminal && !options.silent && !options.noMeter) proc.printError(progressMeter(transfer));
  const dumpFailure = options.dumpHeader ? save(proc, options, options.dumpHeader, heads) : undefined;
  const failure = dumpFailure ?? (text || !problem ? save(proc, options, destination, text) : undefined);
  if (problem) tell(`* ${problem[1].split('\n')[0]}\n* Closing connection 0\n`);
  else tell(`* Connection #0 to host ${url?.name} left intact\n`);
  return problem ?? failure;
}

function reasonToRetry(options: CurlOptions, { problem, response }: Transfer): string | undefined {
  if (problem?.[0] === 28 || problem?.[0] === 6) return ': timeout';
  if (problem?.[0] === 7 && options.retryRefused) return ': connection refused';
  if (PASSING_STATUSES.includes(response?.status ?? 0)) return ': HTTP error';
  return problem && options.retryAll ? '(retrying all errors)' : undefined;
}

function* fetchWithRetries(proc: Proc, options: CurlOptions, { url, data, destination }: Errand): Run<Transfer> {
  const fixedWaitMs = (numberOption('--retry-delay', options.retryDelay) ?? 0) * SECOND;
  let waitMs = fixedWaitMs || SECOND;
  for (let left = numberOption('--retry', options.retry) ?? 0; ; left--) {
    const transfer = yield* transferUrl(proc, options, url, data);
    const problem = deliver(proc, options, destination, transfer);
    if (problem && (!options.silent || options.showError)) proc.warn(`(${problem[0]}) ${problem[1]}`);
    const reason = left >= 1 && reasonToRetry(options, transfer);
    if (!reason) return { ...transfer, problem };
    if (!options.silent)
      proc.printError(`Warning: Problem ${reason}. Will retry in ${waitMs / SECOND} seconds. ${left} retries left.\n`);
    yield* proc.sleep(waitMs);
    waitMs = fixedWaitMs || Math.min(2 * waitMs, LONGEST_RETRY_WAIT_MS);
  }
}

function remoteName(text: Bytes): Bytes {
  const url = parseUrl(text);
  return typeof url === 'string' ? '-' : (url.path.split('?')[0]?.split('/').at(-1) ?? '');
}

export const curl = defineCommand({
  name: 'curl',
  summary: 'make an HTTP request',
  usage: '[OPTION]... URL...',
  options: CURL_OPTIONS,
  notSimulated: CURL_NOT_SIMULATED,
  notes: 'Only HTTP and HTTPS, and only within the fleet: no other name resolves.',
  usageStatus: 2,
  describeMisuse({ flag, message }) {
    const complaint = flag ? `option ${flag}: is unknown` : message;
    return (complaint ? `curl: ${complaint}\n` : '') + ADVICE;
  },
  *run(proc, args): Run {
    const { options, given } = args;
    if (options.version) {
      proc.print('curl 7.88.1 (x86_64-pc-linux-gnu) libcurl/7.88.1 OpenSSL/3.0.16\nProtocols: http https\n');
      return 0;
    }
    const urls = [...options.url, ...args.operands];
    if (urls.length === 0) throw new UsageError(given.length > 0 ? 'no URL specified!' : '');
    if (!options.noGlobs && urls.some((url) => /\{|.\[.*-/.test(url.slice(0, 2000))))
      throw new NotSimulated('a set or range in a URL');
    const outputs = given.filter(({ name }) => name === 'output' || name === 'remoteName');
    const data = yield* dataOf(proc, args);
    const format = yield* valueOrFile(proc, options.writeOut ?? '');
    let status = 0;
    for (const [index, typed] of urls.entries()) {
      const output = outputs[index];
      const destination = output?.name === 'remoteName' ? remoteName(typed) : (output?.value ?? '-');
      if (destination === '') {
        proc.printError(
          'curl: Remote file name has no length!\ncurl: (23) Failed writing received data to disk/application\n',
        );
        return 23;
      }
      const url = options.get && data ? `${typed}${typed.includes('?') ? '&' : '?'}${data}` : typed;
      const transfer = yield* fetchWithRetries(proc, options, {
        url,
        data: options.get ? undefined : data,
        destination,
      });
      proc.print(writeOut(proc, format, transfer));
      status = transfer.problem?.[0] ?? 0;
    }
    return status;
  },
});
