import { SqlError } from '../../sql/model.ts';
import { type Bytes, linesOf, lowerCase, trim } from '../../text/bytes.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { directoryName } from '../../world/files/paths.ts';
import { ANY_ADDRESS, LOOPBACK } from '../../world/network/addresses.ts';
import { filesOf, flagValue, type Placed, readSettings, requireSettings, StartFailure } from '../service.ts';
import type { Settings } from './cluster.ts';
import { parseAccessRules } from './hba.ts';
import { normalise, PARAMETERS, parameterNamed } from './parameters.ts';
import type { PostgresConfig } from './state.ts';

export const DEFAULT_CONFIG = '/etc/postgresql/15/main/postgresql.conf';
export const DEFAULT_DATA = '/var/lib/postgresql/15/main';
export const SERVER_LOG = '/var/log/postgresql/postgresql-15-main.log';
const MOST_INCLUDES = 50;
const ASSIGNMENT = /^([A-Za-z_][\w.]*)[ \t]*(?:=[ \t]*)?(?:'((?:[^']|'')*)'|([-+\w.:/]+))?[ \t]*(.*)$/s;

export const autoConfigIn = (dataDirectory: Bytes): Bytes => `${dataDirectory}/postgresql.auto.conf`;

const badFile = (path: Bytes, problem: Bytes): StartFailure =>
  new StartFailure(`LOG:  ${problem}\nFATAL:  configuration file "${path}" contains errors`);

/** The names and values in one file, as they are written. Throws `StartFailure`. */
function assignmentsIn(text: Bytes, path: Bytes): { name: string; value: Bytes; line: number }[] {
  return linesOf(text).flatMap((raw, index) => {
    const content = trim(raw);
    if (content === '' || content.startsWith('#')) return [];
    const [, name = '', quoted, bare, rest = content] = ASSIGNMENT.exec(content) ?? [];
    const value = quoted?.replaceAll("''", "'") ?? bare;
    const stray = /^(\w+|[^#])/.exec(rest)?.[0];
    if (value !== undefined && stray === undefined) return { name: lowerCase(name), value, line: index + 1 };
    const near = stray === undefined ? 'end of line' : `token "${stray}"`;
    throw badFile(path, `syntax error in file "${path}" line ${index + 1}, near ${near}`);
  });
}

function includedBy(placed: Placed, directive: string, target: Bytes): Bytes[] {
  const files = filesOf(placed);
  if (directive !== 'include_dir') return directive === 'include' || files.peek(target) ? [target] : [];
  const names = attempt(() => files.list(target));
  if (names instanceof SystemError)
    throw badFile(target, `could not open configuration directory "${target}": ${names.message}`);
  return names
    .filter((name) => /^[^.].*\.conf$/.test(name))
    .sort()
    .map((name) => `${target}/${name}`);
}

function readInto(settings: Settings, placed: Placed, path: Bytes, opened: Bytes[]): void {
  if (opened.push(path) > MOST_INCLUDES)
    throw badFile(path, `could not open configuration file "${path}": maximum nesting depth exceeded`);
  const text = requireSettings(placed, path, `postgres: could not access the server configuration file "${path}"`);
  for (const { name, value, line } of assignmentsIn(text, path)) {
    if (/^include(_dir|_if_exists)?$/.test(name)) {
      const target = value.startsWith('/') ? value : `${directoryName(path)}/${value}`;
      for (const each of includedBy(placed, name, target)) readInto(settings, placed, each, opened);
      continue;
    }
    try {
      settings.set(name, normalise(parameterNamed(name), value));
    } catch (error) {
      if (!(error instanceof SqlError)) throw error;
      throw badFile(path, PARAMETERS.has(name) ? error.message : `${error.message} in file "${path}" line ${line}`);
    }
  }
}

/** postgresql.conf with what it includes, and then what ALTER SYSTEM wrote. Throws `StartFailure`. */
export function readParameters(placed: Placed, argv: readonly Bytes[]): Settings {
  const path = flagValue(argv, '-c')?.replace('config_file=', '') ?? DEFAULT_CONFIG;
  const settings: Settings = new Map([
    ['config_file', path],
    ['hba_file', `${directoryName(path)}/pg_hba.conf`],
    ['data_directory', DEFAULT_DATA],
  ]);
  readInto(settings, placed, path, []);
  const automatic = autoConfigIn(settings.get('data_directory') ?? '');
  if (filesOf(placed).peek(automatic)) readInto(settings, placed, automatic, []);
  return settings;
}

export function readAccessRules(placed: Placed, settings: PostgresConfig['settings']): PostgresConfig['access'] {
  const path = settings.get('hba_file') ?? '';
  const text = attempt(() => readSettings(placed, path));
  if (!(text instanceof SystemError)) return parseAccessRules(text, path);
  throw new StartFailure(
    `LOG:  could not open configuration file "${path}": ${text.message}\nFATAL:  could not load pg_hba.conf`,
  );
}

export function loadConfig(placed: Placed, argv: readonly Bytes[]): PostgresConfig {
  const settings = readParameters(placed, argv);
  const value = (name: string): Bytes => settings.get(name) ?? PARAMETERS.get(name)?.default ?? '';
  const dataDirectory = value('data_directory');
  if ((filesOf(placed).peek(dataDirectory)?.uid ?? placed.process.uid) !== placed.process.uid)
    throw new StartFailure(
      `FATAL:  data directory "${dataDirectory}" has wrong ownership\nHINT:  The server must be started by the user that owns the data directory.`,
    );
  if (!filesOf(placed).peek(`${dataDirectory}/global/pg_control`)?.size)
    throw new StartFailure(
      `postgres: could not find the database system\nExpected to find it in the directory "${dataDirectory}"`,
    );
  const [reserved, maxConnections] = [
    Number(value('superuser_reserved_connections')),
    Number(value('max_connections')),
  ];
  if (reserved >= maxConnections)
    throw new StartFailure(
      `postgres: superuser_reserved_connections (${reserved}) must be less than max_connections (${maxConnections})`,
    );
  const named = new Map(
    Object.entries({ '*': ANY_ADDRESS, localhost: LOOPBACK, [placed.host.name]: placed.host.address }),
  );
  const addresses = value('listen_addresses')
    .split(',')
    .map(trim)
    .filter((name) => name !== '' && !name.includes(':'));
  return {
    dataDirectory,
    addresses: addresses.map((name) => named.get(name) ?? name),
    port: Number(value('port')),
    maxConnections,
    logFile: SERVER_LOG,
    settings,
    access: readAccessRules(placed, settings),
  };
}
