import { UsageError } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import { encodeBase64 } from '../../../text/base64.ts';
import { type Bytes, lowerCase, trim } from '../../../text/bytes.ts';
import { attempt, SystemError } from '../../../world/errno.ts';
import { authorityOf, type Header, headerValue, type Url } from '../web.ts';
import type { CurlArguments, CurlOptions } from './options.ts';

export function numberOption(flag: string, text: Bytes | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^(\d{1,9}(\.\d*)?|\.\d+)$/.test(text)) return Number(text);
  throw new UsageError(`option ${flag}: expected a proper numerical parameter`);
}

/** A value that may be `@FILE` or `@-`. */
export function* valueOrFile(proc: Proc, value: Bytes): Run<Bytes> {
  if (!value.startsWith('@')) return value;
  const reader = attempt(() => proc.open(value.slice(1)));
  if (!(reader instanceof SystemError)) return yield* reader.all();
  proc.printError(`Warning: Couldn't read data from file "${value.slice(1)}", this makes an empty POST.\n`);
  return '';
}

function urlEncoded(pair: Bytes): Bytes {
  const start = pair.indexOf('=') + 1;
  const escaped = (byte: Bytes): Bytes => `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
  return (
    pair.slice(0, start).replace(/^=/, '') +
    pair
      .slice(start)
      .replace(/[^\w.~ -]/g, escaped)
      .replaceAll(' ', '+')
  );
}

/** All the data options joined, or undefined without any. */
export function* dataOf(proc: Proc, { given, options }: CurlArguments): Run<Bytes | undefined> {
  const parts: Bytes[] = [];
  for (const { name, value } of given) {
    if (name === 'dataRaw') parts.push(value);
    if (name === 'dataEncoded') parts.push(urlEncoded(value));
    if (name === 'dataBinary' || name === 'json') parts.push(yield* valueOrFile(proc, value));
    if (name === 'data')
      parts.push(value.startsWith('@') ? (yield* valueOrFile(proc, value)).replace(/[\r\n]/g, '') : value);
  }
  return parts.length > 0 ? parts.join(options.json === undefined ? '&' : '') : undefined;
}

/** A header given with `-H` replaces curl's own, and one without a value removes it. */
export function headersFor(options: CurlOptions, url: Url, body: Bytes | undefined): Header[] {
  const custom = options.header
    .filter((line) => line.includes(':'))
    .map((line): Header => [line.slice(0, line.indexOf(':')), trim(line.slice(line.indexOf(':') + 1))]);
  const credentials = options.user ?? url.credentials;
  const isJson = options.json !== undefined;
  const unlessGiven = (headers: Header[]): Header[] =>
    headers.filter(([name]) => headerValue(custom, name) === undefined);
  const before = unlessGiven([
    ['Authorization', credentials ? `Basic ${encodeBase64(credentials)}` : ''],
    ['User-Agent', options.agent ?? 'curl/7.88.1'],
    ['Accept', isJson ? 'application/json' : '*/*'],
    ['Accept-Encoding', options.compressed ? 'deflate, gzip, br, zstd' : ''],
    ['Referer', options.referer ?? ''],
  ]);
  const after = unlessGiven([
    ['Content-Length', String(body?.length)],
    ['Content-Type', isJson ? 'application/json' : 'application/x-www-form-urlencoded'],
  ]);
  const headers: Header[] = [
    ['Host', headerValue(custom, 'Host') ?? authorityOf(url)],
    ...before,
    ...custom.filter(([name]) => lowerCase(name) !== 'host'),
    ...(body === undefined ? [] : after),
  ];
  return headers.filter(([, value]) => value !== '');
}
