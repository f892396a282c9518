import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Run } from '../../kernel/run.ts';
import { type Bytes, joinLines, linesOf, lowerCase, wordsOf } from '../../text/bytes.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { filesAsRoot } from '../../world/files/files.ts';
import { isAddress } from '../../world/network/addresses.ts';
import { hostsFile, resolverSettings } from '../../world/network/names.ts';
import { listedNames, pointerNames } from './labels.ts';
import { lookUp } from './web.ts';

const ACCOUNT_DATABASES = ['passwd', 'group', 'shadow', 'gshadow'];
const HOST_DATABASES = ['hosts', 'ahosts', 'ahostsv4'];
const OTHER_DATABASES = wordsOf('ahostsv6 aliases ethers initgroups netgroup networks protocols rpc services');
const NOT_FOUND = 2;

function accountLines(proc: Proc, database: string, key: Bytes | undefined): Bytes[] {
  const text = attempt(() => proc.files.read(`/etc/${database}`));
  const lines = text instanceof SystemError ? [] : linesOf(text);
  proc.spend(lines.length);
  if (key === undefined) return lines;
  const field = /^\d+$/.test(key) && !database.endsWith('shadow') ? 2 : 0;
  return lines.filter((line) => line.split(':')[field] === key).slice(0, 1);
}

const hostLine = (address: string, names: readonly Bytes[]): Bytes => `${address.padEnd(15)} ${names.join(' ')}`;

/** The names on the first line of /etc/hosts that has this one. */
function listedWith(proc: Proc, name: Bytes): Bytes[] {
  const lines = linesOf(filesAsRoot(proc.world, proc.host).read('/etc/hosts'));
  proc.spend(lines.length);
  const names = lines.map((line) => wordsOf(line.split('#')[0] ?? '').slice(1));
  return names.find((each) => each.map(lowerCase).includes(name)) ?? [];
}

/** The name that was answered. It does not follow from the address, which a cache may have kept too long. */
function fullName({ world, host }: Proc, key: Bytes): Bytes {
  const name = lowerCase(key).replace(/\.$/, '');
  const tried = [name, ...resolverSettings(world, host).search.map((domain) => `${name}.${domain}`)];
  return tried.find((each) => world.fleet.dns.records.has(each)) ?? name;
}

function* hostLines(proc: Proc, database: string, key: Bytes | undefined): Run<Bytes[]> {
  if (key === undefined)
    return [...new Set(hostsFile(proc.world, proc.host).values())].map((address) =>
      hostLine(address, listedNames(proc, address)),
    );
  const resolved = yield* lookUp(proc, key);
  if (typeof resolved === 'string') return [];
  const { address } = resolved;
  const listed = listedNames(proc, address);
  const isListed = isAddress(key) ? listed.length > 0 : listed.includes(lowerCase(key));
  const served = isAddress(key) ? pointerNames(proc, address) : [fullName(proc, key)];
  const names = isListed ? listedWith(proc, isAddress(key) ? (listed[0] ?? '') : lowerCase(key)) : served.slice(0, 1);
  if (database === 'hosts') return names.length > 0 ? [hostLine(address, names)] : [];
  return [`STREAM ${isAddress(key) ? key : names[0]}`, 'DGRAM  ', 'RAW    '].map((kind) => hostLine(address, [kind]));
}

export const getent = defineCommand({
  name: 'getent',
  summary: 'look up a host, user or group as programs do',
  usage: 'DATABASE [KEY]...',
  options: {},
  notSimulated: '-A --no-addrconfig -i --no-idn -s --service -V --usage',
  notes: `Databases: ${[...HOST_DATABASES, ...ACCOUNT_DATABASES].join(', ')}.`,
  complete: (_proc, operands) => (operands.length === 0 ? [...HOST_DATABASES, ...ACCOUNT_DATABASES] : []),
  *run(proc, { operands: [database, ...keys] }): Run {
    if (database === undefined) throw new UsageError('wrong number of arguments');
    if (OTHER_DATABASES.includes(database)) throw new NotSimulated(`the database ${database}`);
    const isHosts = HOST_DATABASES.includes(database);
    if (!isHosts && !ACCOUNT_DATABASES.includes(database)) {
      proc.printError(
        `Unknown database: ${database}\nTry \`getent --help' or \`getent --usage' for more information.\n`,
      );
      return 1;
    }
    let status = 0;
    for (const key of keys.length > 0 ? keys : [undefined]) {
      const lines = isHosts ? yield* hostLines(proc, database, key) : accountLines(proc, database, key);
      if (lines.length === 0 && key !== undefined) status = NOT_FOUND;
      proc.print(joinLines(lines));
    }
    return status;
  },
});
