import { NotSimulated } from '../../../errors.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { type Bytes, wordsOf } from '../../../text/bytes.ts';
import { SECOND, strftime } from '../../../text/time.ts';
import { headerValue, redirectOf, urlText } from '../web.ts';
import type { Transfer } from './transfer.ts';

const LOOKUP_MS = 0.021;
const CONNECT_MS = 0.134;
const HANDSHAKE_MS = 0.6;

const ESCAPES: Readonly<Record<string, Bytes>> = { '\\n': '\n', '\\r': '\r', '\\t': '\t', '%%': '%' };
const OTHER_VARIABLES = wordsOf(`certs filename_effective ftp_entry_path header_json http_connect local_ip local_port
  num_certs num_headers onerror proxy_ssl_verify_result referer size_request stderr stdout time_redirect url urlnum`);

const speedOf = (bytes: number, ms: number): number => Math.floor((bytes * SECOND) / Math.max(1, ms));

function variablesOf(transfer: Transfer): Map<string, Bytes | number> {
  const { url, response, address, problem, ms } = transfer;
  const size = response?.body.length ?? 0;
  const status = response?.status ?? 0;
  const handshakeMs = url?.scheme === 'https' && response ? HANDSHAKE_MS : 0;
  const seconds = (time: number): number => Number((time / SECOND).toFixed(6));
  return new Map(
    Object.entries({
      content_type: headerValue(response?.headers ?? [], 'Content-Type') ?? '',
      errormsg: problem?.[1].split('\n')[0] ?? '',
      exitcode: problem?.[0] ?? 0,
      http_code: status,
      http_version: response ? '1.1' : '0',
      method: transfer.method,
      num_connects: address ? 1 : 0,
      num_redirects: transfer.redirects,
      redirect_url: (url && response && redirectOf(url, response)) ?? '',
      remote_ip: address ?? '',
      remote_port: (address && url?.port) || 0,
      response_code: status,
      scheme: url?.scheme.toUpperCase() ?? '',
      size_download: size,
      size_header: transfer.heads.length,
      size_upload: transfer.sent?.length ?? 0,
      speed_download: speedOf(size, ms),
      speed_upload: speedOf(transfer.sent?.length ?? 0, ms),
      ssl_verify_result: problem?.[0] === 60 ? 1 : 0,
      time_appconnect: seconds(handshakeMs),
      time_connect: seconds(address ? CONNECT_MS : 0),
      time_namelookup: seconds(LOOKUP_MS),
      time_pretransfer: seconds(address ? Math.max(CONNECT_MS, handshakeMs) + LOOKUP_MS : 0),
      time_starttransfer: seconds(response ? ms : 0),
      time_total: seconds(ms + CONNECT_MS),
      url_effective: url ? urlText(url) : '',
    }),
  );
}

/** Fills in the format of `-w`. */
export function writeOut(proc: Proc, format: Bytes, transfer: Transfer): Bytes {
  const variables = variablesOf(transfer);
  return format.replace(/\\[nrt]|%%|%(header)?\{([\w-]*)\}/g, (whole, isHeader?: string, name?: string) => {
    if (name === undefined) return ESCAPES[whole] ?? whole;
    if (isHeader) return headerValue(transfer.response?.headers ?? [], name) ?? '';
    if (name === 'json') return JSON.stringify(Object.fromEntries(variables));
    if (OTHER_VARIABLES.includes(name)) throw new NotSimulated(`the --write-out variable '${name}'`);
    const value = variables.get(name);
    if (value === undefined) proc.warn(`unknown --write-out variable: '${name}'`);
    if (name.startsWith('time_') && typeof value === 'number') return value.toFixed(6);
    return String(value ?? '').padStart(value !== undefined && name.endsWith('_code') ? 3 : 0, '0');
  });
}

const fiveWide = (amount: number): Bytes =>
  (amount < 100_000 ? String(amount) : `${Math.floor(amount / 1024)}k`).padStart(5);

/** The progress meter as it stands when the transfer is over. */
export function progressMeter({ response, sent, ms }: Transfer): Bytes {
  const down = response?.body.length ?? 0;
  const up = response ? (sent?.length ?? 0) : 0;
  const amounts = [down + up, down, up].map((bytes) => `${bytes > 0 ? '100' : '  0'} ${fiveWide(bytes)}`);
  const spent = ms < SECOND ? '--:--:--' : strftime('%k:%M:%S', ms);
  const times = `${response ? spent : '--:--:--'} ${spent} --:--:--`;
  const speeds = [down, up].map((bytes) => fiveWide(speedOf(bytes, ms)));
  return `  % Total    % Received % Xferd  Average Speed   Time    Time     Time  Current
                                 Dload  Upload   Total   Spent    Left  Speed
${amounts.join('  ')}  ${speeds.join('  ')} ${times} ${fiveWide(speedOf(down + up, ms))}\n`;
}
