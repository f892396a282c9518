import type { Proc } from '../../kernel/proc.ts';
import { CommandError } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { hostsFile, type NameFailure } from '../../world/network/names.ts';

const PORTS: ReadonlyMap<string, number> = new Map([
  ['ftp', 21],
  ['ssh', 22],
  ['telnet', 23],
  ['smtp', 25],
  ['domain', 53],
  ['http', 80],
  ['www', 80],
  ['ntp', 123],
  ['https', 443],
  ['mysql', 3306],
  ['postgresql', 5432],
  ['postgres', 5432],
  ['amqp', 5672],
  ['redis', 6379],
  ['http-alt', 8080],
]);

export const LAST_PORT = 65_535;

export const serviceName = (port: number): string | undefined => [...PORTS].find(([, each]) => each === port)?.[0];

export const portLabel = (port: number, numeric: boolean): string => (!numeric && serviceName(port)) || String(port);

/** A port given as a number or as a well-known name. */
export function portNamed(text: Bytes): number | undefined {
  if (!/^\d+$/.test(text)) return PORTS.get(text);
  return Number(text) <= LAST_PORT ? Number(text) : undefined;
}

/** The names that /etc/hosts gives an address, the official one first. */
export function listedNames({ world, host }: Proc, address: string): string[] {
  return [...hostsFile(world, host)].flatMap(([name, each]) => (each === address ? name : []));
}

/** What the name server answers for an address. */
export const pointerNames = ({ world }: Proc, address: string): string[] =>
  [...world.fleet.dns.records].flatMap(([name, each]) => (each === address ? name : []));

export const hostLabel = (proc: Proc, address: string): string =>
  listedNames(proc, address)[0] ?? pointerNames(proc, address)[0] ?? address;

/** What `gai_strerror` says. */
export const NAME_FAILURES: Readonly<Record<NameFailure, string>> = {
  'unknown-name': 'Name or service not known',
  'resolver-timeout': 'Temporary failure in name resolution',
};

/** A number of seconds or of times, as a flag's value. */
export function amountOf(text: Bytes | undefined, complaint: string, status = 1): number | undefined {
  if (text === undefined) return undefined;
  if (!/^(\d{1,9}(\.\d*)?|\.\d+)$/.test(text)) throw new CommandError(complaint, status);
  return Number(text);
}
