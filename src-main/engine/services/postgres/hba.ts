import { type Bytes, linesOf, wordsOf } from '../../text/bytes.ts';
import { asNumber } from '../../world/network/addresses.ts';
import { StartFailure } from '../service.ts';
import { REPLICATION } from './state.ts';

const TYPES = ['local', 'host', 'hostssl', 'hostnossl'];
const METHODS = ['trust', 'reject', 'peer', 'scram-sha-256', 'md5', 'password'];
const OTHER_METHODS = ['ident', 'gss', 'sspi', 'ldap', 'radius', 'cert', 'pam'];
const NAMED_RANGES = new Map(Object.entries({ all: '0.0.0.0/0', localhost: '127.0.0.1/32' }));

/** One line of pg_hba.conf. */
export interface AccessRule {
  type: string;
  databases: readonly Bytes[];
  users: readonly Bytes[];
  /** The first and last address. IPv6 ranges hold none. */
  range: readonly [number, number];
  method: string;
}

function rangeOf(text: Bytes): [number, number] | undefined {
  const [, address, bits] = /^(\d+\.\d+\.\d+\.\d+)\/(\d+)$/.exec(NAMED_RANGES.get(text) ?? text) ?? [];
  if (text.includes(':')) return [1, 0];
  if (address === undefined || Number(bits) > 32) return undefined;
  const size = Number(1n << BigInt(32 - Number(bits)));
  const first = Math.floor(asNumber(address) / size) * size;
  return [first, first + size - 1];
}

function ruleFrom([type = '', databases, users, ...rest]: readonly Bytes[]): AccessRule | Bytes {
  if (!TYPES.includes(type)) return `invalid connection type "${type}"`;
  if (databases === undefined) return 'end-of-line before database specification';
  if (users === undefined) return 'end-of-line before role specification';
  const address = type === 'local' ? 'all' : rest.shift();
  if (address === undefined) return 'end-of-line before IP address specification';
  const [method, option] = rest;
  const range = rangeOf(address);
  if (!range && address.includes('/')) return `invalid CIDR mask in address "${address}"`;
  if (method === undefined) return 'end-of-line before authentication method';
  if (!range) return `the address "${address}" is not simulated; write it as ADDRESS/BITS`;
  if (OTHER_METHODS.includes(method) || option) return `"${option ?? method}" is not simulated`;
  if (!METHODS.includes(method)) return `invalid authentication method "${method}"`;
  if (method === 'peer' && type !== 'local') return 'peer authentication is only supported on local sockets';
  return { type, databases: databases.split(','), users: users.split(','), range, method };
}

/** Throws `StartFailure`. */
export function parseAccessRules(text: Bytes, path: Bytes): AccessRule[] {
  return linesOf(text).flatMap((line, index) => {
    const words = wordsOf(line.replace(/#.*|"/gs, ''));
    const rule = words.length === 0 ? [] : ruleFrom(words);
    if (typeof rule !== 'string') return rule;
    const context = `CONTEXT:  line ${index + 1} of configuration file "${path}"`;
    throw new StartFailure(`LOG:  ${rule}\n${context}\nFATAL:  could not load pg_hba.conf`);
  });
}

/** The first rule that fits decides. `address` is '' on the Unix socket, and no connection uses SSL. */
export function methodFor(
  rules: readonly AccessRule[],
  address: string,
  user: Bytes,
  database: Bytes,
): string | undefined {
  const from = asNumber(address);
  const isMeant = (name: Bytes): boolean =>
    database === REPLICATION
      ? name === 'replication'
      : name === 'all' || (name === 'sameuser' ? user : name) === database;
  return rules.find(
    ({ type, databases, users, range }) =>
      (address === '' ? type === 'local' : type === 'host' || type === 'hostnossl') &&
      from >= range[0] &&
      from <= range[1] &&
      databases.some(isMeant) &&
      users.some((name) => name === 'all' || name === user),
  )?.method;
}
