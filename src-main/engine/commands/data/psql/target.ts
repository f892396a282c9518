import { NotSimulated } from '../../../errors.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { CommandError } from '../../../kernel/run.ts';
import { SOCKET_DIRECTORY } from '../../../services/postgres/postgres.ts';
import { connectionPairs } from '../../../services/postgres/replication/receiver.ts';
import { type Bytes, linesOf } from '../../../text/bytes.ts';
import { attempt } from '../../../world/errno.ts';

export const CONNECTION_FAILED = 2;

export const CONNECTION_OPTIONS = {
  dbname: { flags: '-d --dbname', value: 'DBNAME', help: 'a database, a postgresql:// URI or key=value pairs' },
  host: { flags: '-h --host', value: 'HOST', help: 'the server, or the directory of its socket' },
  port: { flags: '-p --port', value: 'PORT', help: 'its port' },
  user: { flags: '-U --username', value: 'USER', help: 'the role to connect as' },
} as const;

export const PASSWORD_OPTIONS = {
  noPassword: { flags: '-w --no-password', help: 'never ask for a password' },
} as const;

/** Where a client connects, and as whom. A `host` that starts with a slash is the socket's directory. */
export interface Target {
  host: Bytes;
  port: number;
  user: Bytes;
  database: Bytes;
  password: Bytes | undefined;
  application: Bytes;
  timeoutSeconds: number;
}

type Pairs = Map<string, Bytes | undefined>;

const VARIABLES = new Map(
  Object.entries({
    host: 'PGHOST',
    port: 'PGPORT',
    user: 'PGUSER',
    dbname: 'PGDATABASE',
    password: 'PGPASSWORD',
    application_name: 'PGAPPNAME',
    connect_timeout: 'PGCONNECT_TIMEOUT',
    sslmode: 'PGSSLMODE',
    options: 'PGOPTIONS',
  }),
);

const failure = (message: Bytes): CommandError => new CommandError(`error: ${message}`, CONNECTION_FAILED);
const unescaped = (text: Bytes | undefined): Bytes | undefined =>
  text?.replace(/%([0-9a-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));

function pairsIn(text: Bytes): Pairs {
  const uri =
    /^postgres(?:ql)?:\/\/(?:([^:@/]*)(?::([^@/]*))?@)?([^:/?]*)(?::([^/?]*))?(?:\/([^?]*))?(?:\?(.*))?$/s.exec(text);
  if (uri) {
    const [, user, password, host, port, dbname, query] = uri;
    const more = query?.split('&').map((pair) => pair.split('=')) ?? [];
    const all = [...Object.entries({ user, password, host, port, dbname }), ...more];
    return new Map(all.map(([key = '', value]) => [key, unescaped(value)]));
  }
  if (!text.includes('=')) return new Map([['dbname', text]]);
  return connectionPairs(text);
}

/** A connection string goes before the flags, and they go before the environment. */
export function targetOf(proc: Proc, flags: Record<keyof typeof CONNECTION_OPTIONS, Bytes | undefined>): Target {
  const pairs = pairsIn(flags.dbname ?? '');
  const stranger = [...pairs.keys()].find((key) => !VARIABLES.has(key));
  if (stranger !== undefined) throw new NotSimulated(`the connection option "${stranger}"`);
  const given = (key: string, flag?: Bytes): Bytes | undefined =>
    pairs.get(key) || flag || proc.env.get(VARIABLES.get(key) ?? '') || undefined;
  if (/^(require|verify)/.test(given('sslmode') ?? '')) throw new NotSimulated('SSL');
  if (given('options')) throw new NotSimulated('passing options to the server');
  const port = given('port', flags.port) ?? '5432';
  if (!/^\d+$/.test(port)) throw failure(`invalid integer value "${port}" for connection option "port"`);
  if (+port < 1 || +port > 65_535) throw failure(`invalid port number: "${port}"`);
  const user = given('user', flags.user) ?? proc.accounts.userName(proc.process.uid);
  return {
    host: given('host', flags.host) ?? SOCKET_DIRECTORY,
    port: Number(port),
    user,
    database: given('dbname') ?? user,
    password: given('password'),
    application: given('application_name') ?? proc.name,
    timeoutSeconds: Number(given('connect_timeout')) || 0,
  };
}

/** The password that ~/.pgpass has for the target. */
export function storedPassword(proc: Proc, { host, port, database, user }: Target): Bytes | undefined {
  const path = proc.env.get('PGPASSFILE') ?? `${proc.env.get('HOME')}/.pgpass`;
  if ((proc.files.peek(path)?.mode ?? 0) & 0o077) {
    proc.printError(
      `WARNING: password file "${path}" has group or world access; permissions should be u=rw (0600) or less\n`,
    );
    return undefined;
  }
  const text = attempt(() => proc.files.read(path));
  if (typeof text !== 'string') return undefined;
  proc.spend(text.length);
  const wanted = [host === SOCKET_DIRECTORY ? 'localhost' : host, String(port), database, user];
  const entries = linesOf(text).map((line) => line.split(':'));
  return entries.find((fields) => wanted.every((value, index) => ['*', value].includes(fields[index] ?? '')))?.[4];
}
