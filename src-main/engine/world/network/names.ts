import { type Bytes, linesOf, lowerCase, wordsOf } from '../../text/bytes.ts';
import { MINUTE } from '../../text/time.ts';
import { parseOnce } from '../files/disk.ts';
import { filesAsRoot } from '../files/files.ts';
import type { Host, World } from '../world.ts';
import { isAddress } from './addresses.ts';
import { filter } from './firewall.ts';

export type NameFailure = 'unknown-name' | 'resolver-timeout';

export const settingLines = (text: Bytes): Bytes[][] => linesOf(text).map((line) => wordsOf(line.split('#')[0] ?? ''));

function parseHosts(text: Bytes): Map<string, string> {
  const addresses = new Map<string, string>();
  for (const [address = '', ...names] of settingLines(text)) {
    if (!isAddress(address)) continue;
    for (const name of names.map(lowerCase)) if (!addresses.has(name)) addresses.set(name, address);
  }
  return addresses;
}

export interface ResolverSettings {
  servers: string[];
  search: string[];
}

function parseResolvConf(text: Bytes): ResolverSettings {
  const lines = settingLines(text);
  const valuesOf = (key: string): string[] => lines.flatMap(([first, ...values]) => (first === key ? values : []));
  return { servers: valuesOf('nameserver'), search: valuesOf('search') };
}

export function hostsFile(world: World, host: Host): ReadonlyMap<string, string> {
  const inode = filesAsRoot(world, host).peek('/etc/hosts');
  return inode ? parseOnce(inode, parseHosts) : new Map();
}

export function resolverSettings(world: World, host: Host): ResolverSettings {
  const inode = filesAsRoot(world, host).peek('/etc/resolv.conf');
  return inode ? parseOnce(inode, parseResolvConf) : { servers: [], search: [] };
}

export const STUB_ADDRESS = '127.0.0.53';
export const RECORD_TTL_MS = 5 * MINUTE;

/** A caching resolver on the host itself. It answers for as long as its process runs. */
export interface Stub {
  pid: number;
  servers: readonly string[];
  cache: Map<string, { address: string; expiresAt: number }>;
  isCaching: boolean;
  hits: number;
  misses: number;
}

/** An answer from a cache says when it will be asked for again. */
export type DnsAnswer = { address: string; expiresAt?: number } | NameFailure;

export const stubOn = ({ stub, processes }: Host): Stub | undefined =>
  stub && processes.get(stub.pid)?.stopped === false ? stub : undefined;

const canonical = (name: string): string => lowerCase(name).replace(/\.$/, '');

function queryStub(world: World, host: Host, name: string): DnsAnswer {
  const stub = stubOn(host);
  if (!stub) return 'resolver-timeout';
  const cached = stub.cache.get(name);
  const isFresh = cached !== undefined && cached.expiresAt > world.now;
  stub[isFresh ? 'hits' : 'misses']++;
  if (isFresh) return cached;
  for (const server of stub.servers) {
    const answer = queryServer(world, host, server, name);
    if (typeof answer === 'object' && stub.isCaching)
      stub.cache.set(name, { address: answer.address, expiresAt: world.now + RECORD_TTL_MS });
    if (answer !== 'resolver-timeout') return answer;
  }
  return 'resolver-timeout';
}

/** Asks one name server about one full name. */
export const queryDns = (world: World, from: Host, server: string, name: string): DnsAnswer =>
  server === STUB_ADDRESS ? queryStub(world, from, canonical(name)) : queryServer(world, from, server, name);

function queryServer(world: World, from: Host, server: string, name: string): DnsAnswer {
  const packet = { protocol: 'udp', source: from.address, destination: server, port: 53, interface: 'eth0' } as const;
  const { dns } = world.fleet;
  if (server !== dns.server || filter(from.firewall.OUTPUT, packet, 1) !== 'ACCEPT') return 'resolver-timeout';
  const address = dns.records.get(canonical(name));
  return address ? { address } : 'unknown-name';
}

/** What `getaddrinfo` does: an address stands for itself, then /etc/hosts, then DNS. */
export function resolveName(world: World, from: Host, name: string): { address: string } | NameFailure {
  if (isAddress(name)) return { address: name };
  const listed = hostsFile(world, from).get(lowerCase(name));
  if (listed) return { address: listed };
  const { servers, search } = resolverSettings(world, from);
  for (const server of servers) {
    const answers = [name, ...search.map((domain) => `${name}.${domain}`)].map((full) =>
      queryDns(world, from, server, full),
    );
    if (answers[0] !== 'resolver-timeout') return answers.find((answer) => answer !== 'unknown-name') ?? 'unknown-name';
  }
  return 'resolver-timeout';
}
