import { NotSimulated } from '../../../errors.ts';
import { SqlError } from '../../../sql/model.ts';
import { upperCase } from '../../../text/bytes.ts';
import { newRole, type Role } from '../cluster.ts';
import type { Backend, Outcome } from './backend.ts';
import { setDefault } from './setting-statements.ts';
import type { Words } from './words.ts';

const POWERS = ['login', 'superuser', 'replication'] as const;

function readLimit(words: Words): number {
  words.take('=');
  const text = words.value();
  if (!/^(-1|\d+)$/.test(text)) throw new SqlError(`invalid connection limit: ${text}`);
  return Number(text);
}

function readAttributes(words: Words): Partial<Role> {
  const attributes: Partial<Role> = {};
  words.take('with');
  while (words.next !== '') {
    const flag = words.take('login', 'nologin', 'superuser', 'nosuperuser', 'replication', 'noreplication');
    const power = POWERS.find((name) => flag?.endsWith(name));
    if (power) attributes[power] = flag === power;
    else if (words.take('connection limit')) attributes.connectionLimit = readLimit(words);
    else if (words.take('password', 'encrypted password'))
      attributes.password = words.take('null') ? null : words.value();
    else throw new NotSimulated(`the role option ${upperCase(words.next)}`);
  }
  return attributes;
}

export function createRole(backend: Backend, words: Words): Outcome {
  const { cluster, verb } = backend;
  const name = words.name();
  const attributes = { login: verb === 'CREATE USER', ...readAttributes(words) };
  backend.needSuperuser('permission denied to create role');
  if (cluster.roles.has(name)) throw new SqlError(`role "${name}" already exists`);
  cluster.roles.set(name, newRole(cluster.nextOid++, attributes));
  backend.caller.changed('setting', 'created the role', name);
  return { tag: 'CREATE ROLE' };
}

export function alterRole(backend: Backend, words: Words): Outcome {
  const name = words.take('current_user') ? backend.session.user : words.name();
  const role = backend.cluster.roles.get(name);
  if (!role) throw new SqlError(`role "${name}" does not exist`);
  if (name !== backend.session.user) backend.needSuperuser('permission denied');
  const setting = words.take('set', 'reset');
  if (setting) setDefault(backend, words, role.settings, setting === 'reset');
  const attributes = readAttributes(words);
  if (Object.keys(attributes).some((key) => key !== 'password')) backend.needSuperuser('permission denied');
  Object.assign(role, attributes);
  backend.caller.changed('setting', 'altered the role', name);
  return { tag: 'ALTER ROLE' };
}

export function dropRole(backend: Backend, words: Words): Outcome {
  const { roles, databases } = backend.cluster;
  const mayLack = words.take('if exists');
  const name = words.name();
  words.end();
  backend.needSuperuser('permission denied to drop role');
  if (name === backend.session.user) throw new SqlError('current user cannot be dropped');
  if (
    [...databases.values()]
      .flatMap((each) => [each, ...each.tables.values()])
      .some((each) => each.owner === name || ('grants' in each && each.grants.has(name)))
  )
    throw new SqlError(`role "${name}" cannot be dropped because some objects depend on it`);
  if (roles.delete(name)) backend.caller.changed('setting', 'dropped the role', name);
  else if (mayLack) backend.caller.notice(`NOTICE:  role "${name}" does not exist, skipping`);
  else throw new SqlError(`role "${name}" does not exist`);
  return { tag: 'DROP ROLE' };
}

export function alterDatabase(backend: Backend, words: Words): Outcome {
  const name = words.name();
  const catalogue = backend.databaseNamed(name);
  if (catalogue.owner !== backend.session.user) backend.needSuperuser(`must be owner of database ${name}`);
  const form = words.take('set', 'reset', 'connection limit', 'with connection limit');
  if (!form) throw new NotSimulated('this form of ALTER DATABASE');
  if (form.endsWith('set')) setDefault(backend, words, catalogue.settings, form === 'reset');
  else {
    const limit = readLimit(words);
    words.end();
    catalogue.connectionLimit = limit;
  }
  backend.caller.changed('setting', 'altered the database', name);
  return { tag: 'ALTER DATABASE' };
}
