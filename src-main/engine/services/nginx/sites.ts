import { LimitError, NotSimulated } from '../../errors.ts';
import { type Bytes, lowerCase } from '../../text/bytes.ts';
import { RegexError } from '../../text/regex/index.ts';
import { ANY_ADDRESS } from '../../world/network/addresses.ts';
import { resolveName } from '../../world/network/names.ts';
import type { Endpoint } from '../../world/network/sockets.ts';
import type { Placed } from '../service.ts';
import { chainOf } from './certificates.ts';
import { isPattern, patternOf } from './matching.ts';
import type { Action, Location, Peer, Scope, Server } from './model.ts';
import { scopeOf } from './scope.ts';
import { all, ConfigError, type Directive, first, settingOf } from './syntax.ts';

const MODIFIERS: readonly Location['modifier'][] = ['=', '^~', '~*', '~', ''];
const PEER_PARAMETER = /^(backup|down|weight=[1-9]\d{0,5}|max_fails=\d+|fail_timeout=\w+)$/;
const LISTEN_PARAMETER = /^(default_server|default|ssl|http2|reuseport|deferred|backlog=\d+)$/;

/** What the servers of one `http` block are read against. */
interface Surroundings {
  placed: Placed;
  http: readonly Directive[];
  upstreams: ReadonlyMap<Bytes, Peer[]>;
}

/** `subject` is how an error names the text. */
function endpointOf({ world, host }: Placed, text: Bytes, subject: Bytes, where: Bytes, usualPort = 80): Endpoint {
  const [name = '', digits = String(usualPort)] = text.split(':');
  const port = /^\d+$/.test(digits) ? Number(digits) : 0;
  if (name === 'unix') throw new ConfigError('a unix socket is not simulated', where);
  if (port < 1 || port > 65_535) throw new ConfigError(`invalid port in ${subject}`, where);
  const resolved = resolveName(world, host, name);
  if (typeof resolved === 'string') throw new ConfigError(`host not found in ${subject}`, where);
  return { address: resolved.address, port };
}

function peersOf(placed: Placed, { children, where }: Directive): Peer[] {
  const members = all(children ?? [], 'server');
  if (members.length === 0) throw new ConfigError('no servers are inside upstream', where);
  return members.flatMap(({ args: [place = '', ...flags], where }) => {
    const unknown = flags.find((flag) => !PEER_PARAMETER.test(flag));
    if (unknown !== undefined) throw new ConfigError(`invalid parameter "${unknown}"`, where);
    const weight = Number(flags.find((flag) => flag.startsWith('weight='))?.split('=')[1] ?? 1);
    const endpoint = endpointOf(placed, place, `upstream "${place}"`, where);
    return flags.includes('down') ? [] : { ...endpoint, weight: flags.includes('backup') ? 0 : weight };
  });
}

function actionOf({ placed, http, upstreams }: Surroundings, block: readonly Directive[]): Action {
  const returned = first(block, 'return');
  if (returned) {
    const [code = '', text = ''] = returned.args;
    if (/^(https?:|\$scheme)/.test(code)) return { kind: 'return', status: 302, text: code };
    if (!/^\d{3}$/.test(code)) throw new ConfigError(`invalid return code "${code}"`, returned.where);
    return { kind: 'return', status: Number(code), text };
  }
  const proxied = first(block, 'proxy_pass');
  if (!proxied) return { kind: first(block, 'stub_status') ? 'status' : 'files' };
  const [, scheme, authority = '', replacement = null] =
    /^(https?):\/\/([^/]+)(\/.*)?$/.exec(proxied.args[0] ?? '') ?? [];
  if (!scheme) throw new ConfigError('invalid URL prefix', proxied.where);
  const tls = scheme === 'https';
  const peers = upstreams.get(authority) ?? [
    { ...endpointOf(placed, authority, `upstream "${authority}"`, proxied.where, tls ? 443 : 80), weight: 1 },
  ];
  const hasPool = all(http, 'upstream').some(
    ({ args, children }) => args[0] === authority && first(children ?? [], 'keepalive'),
  );
  return { kind: 'proxy', authority, peers, hasPool, tls, replacement };
}

function handlingOf(
  around: Surroundings,
  block: readonly Directive[],
  outer: Scope,
): Omit<Location, 'path' | 'modifier'> {
  const tried = first(block, 'try_files');
  const last = tried?.args.at(-1) ?? '';
  if (last.startsWith('=') && !/^=\d{3}$/.test(last)) throw new ConfigError(`invalid code "${last}"`, tried?.where);
  return {
    ...scopeOf(block, outer),
    isInternal: first(block, 'internal') !== undefined,
    alias: settingOf(block, 'alias') ?? null,
    tryFiles: tried?.args ?? [],
    action: actionOf(around, block),
  };
}

function checkPattern(location: Location, where: Bytes): void {
  try {
    patternOf(location);
  } catch (error) {
    if (!(error instanceof RegexError || error instanceof LimitError || error instanceof NotSimulated)) throw error;
    throw new ConfigError(`pcre2_compile() failed: ${error.message} in "${location.path}"`, where);
  }
  if (location.alias !== null)
    throw new ConfigError('"alias" in a regular expression location is not simulated', where);
}

function locationOf(around: Surroundings, { args, children, where }: Directive, outer: Scope): Location {
  const [head = '', tail] = args;
  const modifier = MODIFIERS.find((each) => (tail === undefined ? head.startsWith(each) : each && head === each));
  if (modifier === undefined) throw new ConfigError(`invalid location modifier "${head}"`, where);
  const location = {
    ...handlingOf(around, children ?? [], outer),
    modifier,
    path: tail ?? head.slice(modifier.length),
  };
  const { action, path } = location;
  if (isPattern(location)) checkPattern(location, where);
  if ((isPattern(location) || path.startsWith('@')) && action.kind === 'proxy' && action.replacement !== null) {
    throw new ConfigError(
      '"proxy_pass" cannot have URI part in location given by regular expression, or inside named location, or inside "if" statement, or inside "limit_except" block',
      first(children ?? [], 'proxy_pass')?.where,
    );
  }
  return location;
}

function listensOf({ placed, http }: Surroundings, block: readonly Directive[]): Server['listens'] {
  const listens = all(block, 'listen');
  if (listens.length === 0) return [{ address: ANY_ADDRESS, port: 80, tls: false, isDefault: false, where: undefined }];
  const hasCertificate = first(block, 'ssl_certificate') ?? first(http, 'ssl_certificate');
  // The hosts have no IPv6 address, so nothing can arrive on such a socket.
  return listens
    .filter(({ args }) => !args[0]?.startsWith('['))
    .map(({ args: [place = '', ...flags], where }) => {
      const unknown = flags.find((flag) => !LISTEN_PARAMETER.test(flag));
      if (unknown !== undefined) throw new ConfigError(`invalid parameter "${unknown}"`, where);
      const tls = flags.includes('ssl');
      if (tls && !hasCertificate)
        throw new ConfigError('no "ssl_certificate" is defined for the "listen ... ssl" directive', where);
      const spelledOut = place.replace(/^(\*:)?(?=\d+$)/, `${ANY_ADDRESS}:`);
      const endpoint = endpointOf(placed, spelledOut, `"${place}" of the "listen" directive`, where);
      return { ...endpoint, tls, isDefault: flags.some((flag) => flag.startsWith('default')), where };
    });
}

function serverOf(around: Surroundings, block: readonly Directive[], outer: Scope): Server {
  const own: Location = { ...handlingOf(around, block, outer), path: '', modifier: '' };
  const taken = new Set<Bytes>();
  const locations = all(block, 'location').map((directive) => {
    const location = locationOf(around, directive, own);
    const key = location.modifier.replace('^~', '') + location.path;
    if (taken.has(key) && !isPattern(location))
      throw new ConfigError(`duplicate location "${location.path}"`, directive.where);
    taken.add(key);
    return location;
  });
  const names = all(block, 'server_name').flatMap(({ args, where }) => {
    if (args.some((name) => name.startsWith('~')))
      throw new ConfigError('a regular expression server name is not simulated', where);
    return args.map(lowerCase);
  });
  // A `return` beside the locations answers before any path is looked at.
  const reachable = locations.filter(({ path }) => own.action.kind !== 'return' || path.startsWith('@'));
  return {
    listens: listensOf(around, block),
    names,
    chain: chainOf(around.placed, [...block, ...around.http]),
    locations: [...reachable, own],
  };
}

function refuseClashes(servers: readonly Server[]): void {
  const defaults = new Set<string>();
  for (const { listens } of servers) {
    const places = new Set<string>();
    for (const { address, port, isDefault, where } of listens) {
      const place = `${address}:${port}`;
      if (places.has(place)) throw new ConfigError(`a duplicate listen ${place}`, where);
      if (isDefault && defaults.has(place)) throw new ConfigError(`a duplicate default server for ${place}`, where);
      places.add(place);
      if (isDefault) defaults.add(place);
    }
  }
}

export function serversOf(placed: Placed, http: readonly Directive[], outer: Scope): Server[] {
  const upstreams = new Map<Bytes, Peer[]>();
  for (const upstream of all(http, 'upstream')) {
    const [name = ''] = upstream.args;
    if (upstreams.has(name)) throw new ConfigError(`duplicate upstream "${name}"`, upstream.where);
    upstreams.set(name, peersOf(placed, upstream));
  }
  const scope = scopeOf(http, outer);
  const blocks = all(http, 'server').map(({ children }) => children ?? []);
  const servers = blocks.map((block) => serverOf({ placed, http, upstreams }, block, scope));
  refuseClashes(servers);
  return servers;
}
