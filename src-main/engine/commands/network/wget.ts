import { defineCommand } from '../../kernel/command.ts';
import { type Arguments, UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Run } from '../../kernel/run.ts';
import { type Failure, type Response, reasonPhrase } from '../../services/traffic/http.ts';
import { type Bytes, trim } from '../../text/bytes.ts';
import { SECOND, strftime } from '../../text/time.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { isAddress } from '../../world/network/addresses.ts';
import { isCertificateProblem } from '../../world/network/certificates.ts';
import { amountOf, NAME_FAILURES } from './labels.ts';
import {
  authorityOf,
  exchange,
  type Header,
  headerValue,
  headLines,
  lookUp,
  parseUrl,
  redirectOf,
  type Url,
  urlText,
} from './web.ts';

const DISTRUST = {
  'expired-certificate': 'has expired',
  'early-certificate': 'is not yet activated',
  'unknown-issuer': "doesn't have a known issuer",
};

const OPTIONS = {
  output: { flags: '-O --output-document', value: 'FILE', help: 'write to this file, or to - for output' },
  directory: { flags: '-P --directory-prefix', value: 'DIRECTORY', help: 'save files there' },
  quiet: { flags: '-q --quiet', help: 'print no messages' },
  terse: { flags: '-nv --no-verbose', help: 'print one line for each URL' },
  verbose: { flags: '-v --verbose', help: 'print every step, as usual' },
  headers: { flags: '-S --server-response', help: "print the response's headers" },
  spider: { flags: '--spider', help: 'only check that it is there' },
  timeout: { flags: '-T --timeout', value: 'SECONDS', help: 'give up on a try after this long' },
  tries: { flags: '-t --tries', value: 'COUNT', help: 'how often to try' },
  header: { flags: '--header', value: 'HEADER', repeats: true, help: 'add a request header' },
  agent: { flags: '-U --user-agent', value: 'NAME', help: 'the User-Agent header' },
  data: { flags: '--post-data', value: 'DATA', help: 'POST this' },
  method: { flags: '--method', value: 'METHOD', help: 'the request method' },
  keepErrors: { flags: '--content-on-error', help: 'keep the body of an error too' },
  insecure: { flags: '--no-check-certificate', help: 'accept any certificate' },
  usual: { flags: '-4 --inet4-only --no-proxy', help: 'always the case here' },
} as const;

type Options = Arguments<typeof OPTIONS>['options'];

const NETWORK_FAILURE = 4;
const TLS_FAILURE = 5;
const SERVER_ERROR = 8;
const MOST_REDIRECTS = 20;
const SENT = 'connected.\nHTTP request sent, awaiting response... ';
const PASSING_FAILURES: readonly Failure[] = ['timeout', 'no-answer', 'closed'];

const FAILURES: Partial<Record<Failure, Bytes>> = {
  timeout: 'failed: Connection timed out.',
  'no-port': 'failed: Cannot assign requested address.',
  unreachable: 'failed: No route to host.',
  'no-answer': `${SENT}Read error (Connection timed out) in headers.`,
  closed: `${SENT}No data received.`,
  'not-http': `${SENT}Read error (Connection reset by peer) in headers.`,
  'not-tls': 'connected.\nGnuTLS: An unexpected TLS packet was received.\nUnable to establish SSL connection.',
};

class Download {
  readonly #proc: Proc;
  readonly #options: Options;

  constructor(proc: Proc, options: Options) {
    this.#proc = proc;
    this.#options = options;
  }

  /** Gives the exit status. */
  *fetch(typed: Bytes): Run {
    let text = typed;
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const url = parseUrl(text);
      if (typeof url === 'string')
        return this.#conclude(`${text}: ${url === 'bad-port' ? 'Bad port number' : 'Invalid host name'}.`, 1);
      const response = yield* this.#requestWithRetries(url);
      if (typeof response === 'number') return response;
      const next = redirectOf(url, response);
      if (!next) return this.#finish(url, response);
      this.#tell(`Location: ${next} [following]\n`);
      text = next;
    }
    return this.#conclude(`${MOST_REDIRECTS} redirections exceeded.`, SERVER_ERROR);
  }

  get #stamp(): Bytes {
    return strftime('%F %T', this.#proc.world.now);
  }

  #tell(text: Bytes): void {
    if (!this.#options.quiet && !this.#options.terse) this.#proc.printError(text);
  }

  /** The one line of `-nv`. */
  #sumUp(line: Bytes): void {
    if (!this.#options.quiet && this.#options.terse) this.#proc.printError(`${line}\n`);
  }

  #conclude(message: Bytes, status: number): number {
    this.#tell(`${message}\n`);
    this.#sumUp(trim(message).split('\n').at(-1) ?? '');
    return status;
  }

  *#requestWithRetries(url: Url): Run<Response | number> {
    const tries =
      (amountOf(this.#options.tries, `--tries: Invalid number '${this.#options.tries}'.`, 2) ?? 20) || Infinity;
    for (let tried = 1; ; tried++) {
      this.#tell(`--${this.#stamp}--  ${tried > 1 ? `(try:${String(tried).padStart(2)})  ` : ''}${urlText(url)}\n`);
      const answer = yield* this.#request(url);
      if (typeof answer !== 'string') return answer;
      if (answer === 'wrong-certificate')
        return this.#conclude(`connected.\nThe certificate's owner does not match hostname '${url.name}'`, TLS_FAILURE);
      if (isCertificateProblem(answer))
        return this.#conclude(
          `connected.\nERROR: The certificate of '${url.name}' is not trusted.\nERROR: The certificate of '${url.name}' ${DISTRUST[answer]}.`,
          TLS_FAILURE,
        );
      this.#conclude(FAILURES[answer] ?? 'failed: Connection refused.', NETWORK_FAILURE);
      if (!PASSING_FAILURES.includes(answer)) return NETWORK_FAILURE;
      if (tried >= tries) return this.#conclude('Giving up.\n', NETWORK_FAILURE);
      this.#tell('Retrying.\n\n');
      yield* this.#proc.sleep(Math.min(tried, 10) * SECOND);
    }
  }

  *#request(url: Url): Run<Response | Failure | number> {
    const { timeout, header, agent, data, method, spider, insecure, headers: showsHeaders } = this.#options;
    const totalMs = (amountOf(timeout, `--timeout: Invalid time period '${timeout}'`, 2) || 900) * SECOND;
    const resolved = yield* lookUp(this.#proc, url.name, totalMs);
    const named = `${url.name} (${url.name})`;
    if (typeof resolved === 'string')
      return this.#conclude(
        `Resolving ${named}... failed: ${NAME_FAILURES[resolved]}.\nwget: unable to resolve host address '${url.name}'`,
        NETWORK_FAILURE,
      );
    const { address } = resolved;
    if (isAddress(url.name)) this.#tell(`Connecting to ${address}:${url.port}... `);
    else this.#tell(`Resolving ${named}... ${address}\nConnecting to ${named}|${address}|:${url.port}... `);
    const custom = header.map((line): Header => [line.split(':')[0] ?? '', trim(line.slice(line.indexOf(':') + 1))]);
    const headers: Header[] = [['Host', authorityOf(url)], ['User-Agent', agent ?? 'Wget/1.21.3'], ...custom];
    const usualMethod = data === undefined ? 'GET' : 'POST';
    const call = { url, address, headers, body: data ?? '', verifies: !insecure, connectMs: totalMs, totalMs };
    const answer = yield* exchange(this.#proc, { ...call, method: method ?? (spider ? 'HEAD' : usualMethod) });
    if (typeof answer === 'string') return answer;
    this.#tell(`${SENT}${showsHeaders ? '' : `${answer.status} ${reasonPhrase(answer.status)}`}\n`);
    if (showsHeaders) for (const line of headLines(answer, this.#proc.world.now)) this.#proc.printError(`  ${line}\n`);
    return answer;
  }

  /** A file that is already there is kept, and the new one gets a number. */
  #freeName(url: Url): Bytes {
    const { directory } = this.#options;
    const name = (directory ? `${directory}/` : '') + (url.path.split('/').at(-1) || 'index.html');
    let path = name;
    for (let copy = 1; this.#proc.files.peek(path); copy++) {
      this.#proc.spend(20);
      path = `${name}.${copy}`;
    }
    return path;
  }

  #finish(url: Url, { status, headers, body }: Response): number {
    const { spider, keepErrors, output, directory } = this.#options;
    const isError = status >= 400;
    if (isError && spider) return this.#conclude('Remote file does not exist -- broken link!!!\n', SERVER_ERROR);
    if (isError && !keepErrors)
      return this.#conclude(`${this.#stamp} ERROR ${status}: ${reasonPhrase(status)}.\n`, SERVER_ERROR);
    this.#tell(`Length: ${body.length} [${headerValue(headers, 'Content-Type')?.split(';')[0]}]\n`);
    if (spider) return this.#conclude('Remote file exists.\n', 0);
    const path = output ?? this.#freeName(url);
    this.#tell(`Saving to: '${path === '-' ? 'STDOUT' : path}'\n`);
    const failure = attempt(() => {
      if (directory && !output) this.#proc.files.makeDirectories(directory);
      this.#proc.write(
        path === '-' ? this.#proc.stream(1) : this.#proc.openToWrite(path, output ? 'append' : 'truncate'),
        body,
      );
    });
    if (failure instanceof SystemError)
      return this.#conclude(`${path}: ${failure.message}\n\nCannot write to '${path}' (${failure.message}).`, 3);
    const outcome = path === '-' ? 'written to stdout' : `'${path}' saved`;
    this.#tell(`\n${this.#stamp} (--.-KB/s) - ${outcome} [${body.length}/${body.length}]\n\n`);
    this.#sumUp(`${this.#stamp} URL:${urlText(url)} [${body.length}/${body.length}] -> "${path}" [1]`);
    return isError ? SERVER_ERROR : 0;
  }
}

export const wget = defineCommand({
  name: 'wget',
  summary: 'download over HTTP',
  usage: '[OPTION]... URL...',
  options: OPTIONS,
  notSimulated: `-n -V -h -b --background -e --execute -o --output-file -a --append-output -d --debug
    --report-speed -i --input-file -F --force-html -B --base --config --no-config --rejected-log
    --retry-connrefused --retry-on-http-error --no-clobber --no-netrc -c --continue --start-pos
    --progress --show-progress -N --timestamping --no-if-modified-since --no-use-server-timestamps
    --dns-timeout --connect-timeout --read-timeout -w --wait --waitretry --random-wait -Q --quota
    --bind-address --limit-rate --no-dns-cache --restrict-file-names --ignore-case -6 --inet6-only
    --prefer-family --user --password --ask-password --use-askpass --no-iri --local-encoding
    --remote-encoding --unlink --xattr --no-directories -x --force-directories --no-host-directories
    --protocol-directories --cut-dirs --http-user --http-password --no-cache --default-page -E
    --adjust-extension --ignore-length --compression --max-redirect --proxy-user --proxy-password
    --referer --save-headers --no-http-keep-alive --no-cookies --load-cookies --save-cookies
    --keep-session-cookies --post-file --body-data --body-file --content-disposition --auth-no-challenge
    --secure-protocol --https-only --certificate --certificate-type --private-key --private-key-type
    --ca-certificate --ca-directory --crl-file --pinnedpubkey --ciphers --no-hsts --hsts-file --ftp-user
    --ftp-password --no-remove-listing --no-glob --no-passive-ftp --preserve-permissions --retr-symlinks
    --ftps-implicit --ftps-resume-ssl --ftps-clear-data-connection --ftps-fallback-to-ftp --warc-file
    --warc-header --warc-max-size --warc-cdx --warc-dedup --no-warc-compression --no-warc-digests
    --no-warc-keep-log --warc-tempdir -r --recursive -l --level --delete-after -k --convert-links
    --convert-file-only --backups -K --backup-converted -m --mirror -p --page-requisites
    --strict-comments -A --accept -R --reject --accept-regex --reject-regex --regex-type -D --domains
    --exclude-domains --follow-ftp --follow-tags --ignore-tags -H --span-hosts -L --relative -I
    --include-directories --trust-server-names -X --exclude-directories --no-parent`,
  prepare: (words) => words.map((word) => (word === '-nv' ? '--no-verbose' : word)),
  usageStatus: 2,
  *run(proc, { options, operands }): Run {
    if (operands.length === 0) throw new UsageError('missing URL');
    if (options.output && options.output !== '-') proc.release(proc.openToWrite(options.output, 'truncate'));
    const download = new Download(proc, options);
    const statuses = [];
    for (const url of operands) statuses.push(yield* download.fetch(url));
    return statuses.filter((status) => status > 0).sort()[0] ?? 0;
  },
});
