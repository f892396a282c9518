import { type Bytes, lowerCase } from '../../text/bytes.ts';
import { matchesGlob } from '../../text/glob.ts';
import { Accounts } from '../../world/accounts.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { absolutePath, baseName, directoryName } from '../../world/files/paths.ts';
import { ANY_ADDRESS } from '../../world/network/addresses.ts';
import { resolveName } from '../../world/network/names.ts';
import type { Endpoint } from '../../world/network/sockets.ts';
import { filesOf, type Placed, readSettings } from '../service.ts';
import { spanMs } from '../systemd/unit-file.ts';
import { blockOpenedBy, type Context, checkDirective } from './directives.ts';
import { ConfigError, type Directive, parseDirectives } from './syntax.ts';

export const MAIN_CONFIG = '/etc/nginx/nginx.conf';
const INCLUDED_FILES = 100;
const MOST_WORKERS = 16;

export type Action =
  | { kind: 'proxy'; peers: Endpoint[]; tls: boolean; replacement: Bytes | null }
  | { kind: 'return'; status: number; text: Bytes }
  | { kind: 'status' }
  | { kind: 'files' };

/** What a block inherits from those around it. */
export interface Scope {
  accessLog: Bytes | null;
  errorLog: Bytes;
  root: Bytes;
  index: Bytes[];
  timeoutMs: number;
  addedHeaders: [string, Bytes][];
}

export interface Location extends Scope {
  path: Bytes;
  exact: boolean;
  action: Action;
}

export interface Server {
  listens: (Endpoint & { tls: boolean; isDefault: boolean })[];
  names: Bytes[];
  /** The longest path first, and last the server's own handling. */
  locations: Location[];
}

export interface NginxConfig {
  user: string;
  workers: number;
  connections: number;
  pidFile: Bytes;
  errorLog: Bytes;
  servers: Server[];
}

export const ERRNO_NUMBERS: Readonly<Record<string, number>> = {
  ENOENT: 2,
  EACCES: 13,
  EISDIR: 21,
  ENOSPC: 28,
  EROFS: 30,
  EADDRINUSE: 98,
};

export const describeErrno = (error: SystemError): string => `(${ERRNO_NUMBERS[error.code] ?? 22}: ${error.message})`;

const fromPrefix = (path: Bytes): Bytes => absolutePath('/etc/nginx', path);
const all = (directives: readonly Directive[], name: string): Directive[] =>
  directives.filter((each) => each.name === name);
const first = (directives: readonly Directive[], name: string): Directive | undefined =>
  directives.find((each) => each.name === name);
const argumentOf = (directives: readonly Directive[], name: string): Bytes | undefined =>
  first(directives, name)?.args[0];

/** Reads a file and all that it includes, and checks each directive where it stands. `seen` collects the files. */
export function readDirectives(
  placed: Placed,
  path: Bytes,
  seen: Bytes[],
  context: Context = 'main',
  where?: Bytes,
): Directive[] {
  const text = attempt(() => readSettings(placed, path));
  if (text instanceof SystemError) throw new ConfigError(`open() "${path}" failed ${describeErrno(text)}`, where);
  if (seen.push(path) > INCLUDED_FILES) throw new ConfigError(`more than ${INCLUDED_FILES} included files`, where);
  const expand = (directives: Directive[], within: Context): Directive[] =>
    directives.flatMap((directive) => {
      if (directive.name === 'include') {
        return includedPaths(placed, directive).flatMap((file) =>
          readDirectives(placed, file, seen, within, directive.where),
        );
      }
      checkDirective(directive, within);
      const inner = blockOpenedBy(directive, within);
      return inner ? { ...directive, children: expand(directive.children ?? [], inner) } : directive;
    });
  return expand(parseDirectives(text, path), context);
}

function includedPaths(placed: Placed, { args, where }: Directive): Bytes[] {
  if (args.length !== 1) throw new ConfigError('invalid number of arguments in "include" directive', where);
  const pattern = fromPrefix(args[0] ?? '');
  if (!/[*?[]/.test(pattern)) return [pattern];
  const names = attempt(() => filesOf(placed).list(directoryName(pattern)));
  const matching =
    names instanceof SystemError
      ? []
      : names.filter((name) => !name.startsWith('.') && matchesGlob(baseName(pattern), name));
  return matching.map((name) => `${directoryName(pattern)}/${name}`);
}

function endpointOf(placed: Placed, text: Bytes, where: Bytes, usualPort = 80): Endpoint {
  const [name = '', digits = String(usualPort)] = text.split(':');
  const port = /^\d+$/.test(digits) ? Number(digits) : 0;
  if (name === 'unix') throw new ConfigError('a unix socket is not simulated', where);
  if (port < 1 || port > 65_535) throw new ConfigError(`invalid port in upstream "${text}"`, where);
  const resolved = resolveName(placed.world, placed.host, name);
  if (typeof resolved === 'string') throw new ConfigError(`host not found in upstream "${name}"`, where);
  return { address: resolved.address, port };
}

function scopeOf(directives: readonly Directive[], outer: Scope): Scope {
  const accessLog = argumentOf(directives, 'access_log') ?? outer.accessLog;
  const timeout = first(directives, 'proxy_read_timeout');
  const timeoutMs = timeout ? spanMs(timeout.args[0], Number.NaN) : outer.timeoutMs;
  if (Number.isNaN(timeoutMs)) throw new ConfigError('"proxy_read_timeout" directive invalid value', timeout?.where);
  const added = all(directives, 'add_header').map(({ args: [name = '', value = ''] }): [string, Bytes] => [
    name,
    value,
  ]);
  return {
    accessLog: accessLog === 'off' ? null : accessLog,
    errorLog: argumentOf(directives, 'error_log') ?? outer.errorLog,
    root: argumentOf(directives, 'root') ?? outer.root,
    index: first(directives, 'index')?.args ?? outer.index,
    timeoutMs,
    addedHeaders: added.length > 0 ? added : outer.addedHeaders,
  };
}

function actionOf(placed: Placed, directives: readonly Directive[], upstreams: ReadonlyMap<Bytes, Endpoint[]>): Action {
  const returned = first(directives, 'return');
  if (returned) {
    const [code = '', text = ''] = returned.args;
    if (/^https?:/.test(code)) return { kind: 'return', status: 302, text: code };
    if (!/^\d{3}$/.test(code)) throw new ConfigError(`invalid return code "${code}"`, returned.where);
    return { kind: 'return', status: Number(code), text };
  }
  const [proxied, again] = all(directives, 'proxy_pass');
  if (again) throw new ConfigError('"proxy_pass" directive is duplicate', again.where);
  if (!proxied) return { kind: first(directives, 'stub_status') ? 'status' : 'files' };
  const [, scheme, authority = '', replacement = null] =
    /^(https?):\/\/([^/]+)(\/.*)?$/.exec(proxied.args[0] ?? '') ?? [];
  if (!scheme) throw new ConfigError('invalid URL prefix', proxied.where);
  const tls = scheme === 'https';
  const peers = upstreams.get(authority) ?? [endpointOf(placed, authority, proxied.where, tls ? 443 : 80)];
  return { kind: 'proxy', peers, tls, replacement };
}

function listensOf(placed: Placed, directives: readonly Directive[]): Server['listens'] {
  const listens = all(directives, 'listen');
  if (listens.length === 0) return [{ address: ANY_ADDRESS, port: 80, tls: false, isDefault: false }];
  // The hosts have no IPv6 address, so nothing can arrive on such a socket.
  return listens
    .filter(({ args }) => !args[0]?.startsWith('['))
    .map(({ args: [place = '', ...flags], where }) => {
      const unknown = flags.find((flag) => !/^(default_server|default|ssl|http2|reuseport|backlog=\d+)$/.test(flag));
      if (unknown) throw new ConfigError(`invalid parameter "${unknown}"`, where);
      const tls = flags.includes('ssl');
      if (tls && !first(directives, 'ssl_certificate')) {
        throw new ConfigError('no "ssl_certificate" is defined for the "listen ... ssl" directive', where);
      }
      const endpoint = endpointOf(placed, place.replace(/^(\*:)?(?=\d+$)/, `${ANY_ADDRESS}:`), where);
      return { ...endpoint, tls, isDefault: flags.some((flag) => flag.startsWith('default')) };
    });
}

function serverOf(
  placed: Placed,
  directives: Directive[],
  outer: Scope,
  upstreams: ReadonlyMap<Bytes, Endpoint[]>,
): Server {
  for (const { args } of [...all(directives, 'ssl_certificate'), ...all(directives, 'ssl_certificate_key')]) {
    const failure = attempt(() => readSettings(placed, fromPrefix(args[0] ?? '')));
    if (failure instanceof SystemError)
      throw new ConfigError(`cannot load certificate "${args[0]}": BIO_new_file() failed (SSL: ${failure.message})`);
  }
  const scope = scopeOf(directives, outer);
  const own: Location = { ...scope, path: '', exact: false, action: actionOf(placed, directives, upstreams) };
  const locations: Location[] = [];
  for (const { args, children, where } of all(directives, 'location')) {
    const [path = '', modifier] = args.toReversed();
    if (modifier?.startsWith('~')) throw new ConfigError('a regular expression location is not simulated', where);
    const exact = modifier === '=';
    if (locations.some((other) => other.path === path && other.exact === exact))
      throw new ConfigError(`duplicate location "${path}"`, where);
    locations.push({
      ...scopeOf(children ?? [], scope),
      path,
      exact,
      action: actionOf(placed, children ?? [], upstreams),
    });
  }
  locations.sort((a, b) => Number(b.exact) - Number(a.exact) || b.path.length - a.path.length);
  const names = all(directives, 'server_name').flatMap(({ args }) => args.map(lowerCase));
  return {
    listens: listensOf(placed, directives),
    names,
    locations: own.action.kind === 'return' ? [own] : [...locations, own],
  };
}

function refuseTwoDefaults(blocks: readonly Directive[], servers: readonly Server[]): void {
  const taken = new Set<string>();
  for (const [index, { listens }] of servers.entries()) {
    for (const { address, port } of listens.filter((each) => each.isDefault)) {
      const place = `${address}:${port}`;
      if (taken.has(place))
        throw new ConfigError(
          `a duplicate default server for ${place}`,
          first(blocks[index]?.children ?? [], 'listen')?.where,
        );
      taken.add(place);
    }
  }
}

/** Throws `ConfigError`. */
export function loadConfig(placed: Placed, path = MAIN_CONFIG): NginxConfig {
  const main = readDirectives(placed, path, []);
  const events = first(main, 'events')?.children;
  if (!events) throw new ConfigError('no "events" section in configuration');
  const user = argumentOf(main, 'user') ?? 'nobody';
  if (!new Accounts(placed.world, placed.host).user(user))
    throw new ConfigError(`getpwnam("${user}") failed`, first(main, 'user')?.where);
  const http = first(main, 'http')?.children ?? [];
  const upstreams = new Map<Bytes, Endpoint[]>();
  for (const { args, children, where } of all(http, 'upstream')) {
    const members = all(children ?? [], 'server').filter((member) => !member.args.includes('down'));
    if (members.length === 0) throw new ConfigError('no servers are inside upstream', where);
    upstreams.set(
      args[0] ?? '',
      members.map((member) => endpointOf(placed, member.args[0] ?? '', member.where)),
    );
  }
  const errorLog = argumentOf(main, 'error_log') ?? '/var/log/nginx/error.log';
  const usual = {
    accessLog: '/var/log/nginx/access.log',
    errorLog,
    root: '/usr/share/nginx/html',
    index: ['index.html'],
    timeoutMs: 60_000,
    addedHeaders: [],
  };
  const scope = scopeOf(http, usual);
  const blocks = all(http, 'server');
  const servers = blocks.map(({ children }) => serverOf(placed, children ?? [], scope, upstreams));
  refuseTwoDefaults(blocks, servers);
  const workers = argumentOf(main, 'worker_processes') ?? '1';
  return {
    user,
    workers: Math.min(MOST_WORKERS, workers === 'auto' ? placed.host.cores : Number(workers) || 1),
    connections: Number(argumentOf(events, 'worker_connections')) || 512,
    pidFile: argumentOf(main, 'pid') ?? '/run/nginx.pid',
    errorLog,
    servers,
  };
}
