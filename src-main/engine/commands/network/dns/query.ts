import { NotSimulated } from '../../../errors.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import { type Bytes, upperCase, wordsOf } from '../../../text/bytes.ts';
import { SECOND } from '../../../text/time.ts';
import { isLoopback, LOOPBACK } from '../../../world/network/addresses.ts';
import { queryDns, RECORD_TTL_MS, resolveName, resolverSettings } from '../../../world/network/names.ts';
import { pointerNames } from '../labels.ts';

/** The zone holds addresses only, so the other types have no records. */
const TYPES = wordsOf('A AAAA ANY CAA CNAME MX NS PTR SOA SRV TXT');
const REVERSE_ZONE = '.in-addr.arpa';
const QUERY_WORK = 50;

export interface Question {
  name: Bytes;
  type: string;
  /** Without one, those of /etc/resolv.conf are asked. */
  server: Bytes | undefined;
  searches: boolean;
  tries?: number;
  waitSeconds?: number;
}

export interface Answer {
  server: string;
  /** With the search domain that found it, and no last dot. */
  name: Bytes;
  exists: boolean;
  /** The seconds for which it may be kept. */
  ttl: number;
  records: { type: 'A' | 'PTR'; value: Bytes }[];
}

export const isType = (word: Bytes): boolean => TYPES.includes(upperCase(word));

export function recordType(word: Bytes): string {
  if (!isType(word)) throw new NotSimulated(`the record type ${word}`);
  return upperCase(word);
}

const reversed = (address: string): string => address.split('.').reverse().join('.');

export const reverseName = (address: string): Bytes => reversed(address) + REVERSE_ZONE;

function serversFor({ world, host }: Proc, { server }: Question): string[] {
  if (server === undefined) {
    const { servers } = resolverSettings(world, host);
    return servers.length > 0 ? servers.slice(0, 3) : [LOOPBACK];
  }
  const resolved = resolveName(world, host, server);
  if (typeof resolved === 'string') throw new CommandError(`couldn't get address for '${server}': not found`, 10);
  return [resolved.address];
}

function askOnce(proc: Proc, server: string, name: Bytes, type: string): Answer | undefined {
  proc.spend(QUERY_WORK);
  proc.consulted('dns');
  const found = queryDns(proc.world, proc.host, server, name);
  if (found === 'resolver-timeout') return undefined;
  const expiresAt = typeof found === 'string' ? undefined : found.expiresAt;
  const pointers = name.endsWith(REVERSE_ZONE) ? pointerNames(proc, reversed(name.slice(0, -REVERSE_ZONE.length))) : [];
  const records: Answer['records'] =
    typeof found === 'string'
      ? pointers.map((each) => ({ type: 'PTR', value: `${each}.` }))
      : [{ type: 'A', value: found.address }];
  return {
    server,
    name,
    exists: records.length > 0,
    ttl: Math.floor((expiresAt === undefined ? RECORD_TTL_MS : expiresAt - proc.world.now) / SECOND),
    records: records.filter((record) => type === 'ANY' || record.type === type),
  };
}

/** Asks as BIND's tools do: never in /etc/hosts, and aloud about each try that fails. Undefined if no server answers. */
export function* ask(proc: Proc, question: Question): Run<Answer | undefined> {
  const { tries = 3, waitSeconds = 5 } = question;
  const name = question.name.replace(/\.$/, '');
  const domains = question.searches && name === question.name ? resolverSettings(proc.world, proc.host).search : [];
  for (const server of serversFor(proc, question)) {
    const answers = [name, ...domains.map((domain) => `${name}.${domain}`)].map((full) =>
      askOnce(proc, server, full, question.type),
    );
    if (answers[0]) return answers.find((answer) => answer?.exists) ?? answers[0];
    const isRefused = isLoopback(server) || server === proc.host.address;
    for (let tried = 0; tried < tries; tried++) {
      yield* proc.sleep(isRefused ? 0 : waitSeconds * SECOND);
      proc.print(`;; communications error to ${server}#53: ${isRefused ? 'connection refused' : 'timed out'}\n`);
    }
  }
  proc.print(';; no servers could be reached\n');
  return undefined;
}
