import { NotSimulated } from '../../../errors.ts';
import { sqlFunction } from '../../../sql/functions.ts';
import { SqlError, type SqlFunction } from '../../../sql/model.ts';
import { type Bytes, lowerCase, trim, upperCase } from '../../../text/bytes.ts';
import type { Grants, Relation } from '../cluster.ts';
import { ALL_RIGHTS, EVERYONE, may, PRIVILEGES, type Privilege } from '../privileges.ts';
import type { Backend, Outcome } from './backend.ts';
import { view } from './view.ts';
import type { Words } from './words.ts';

/** A table or its sequence. */
export interface Guarded {
  kind: keyof typeof ALL_RIGHTS;
  name: Bytes;
  owner: Bytes;
  grants: Grants;
}

const isPrivilege = (word: string): word is Privilege => Object.hasOwn(PRIVILEGES, word);

export const guardedIn = (tables: readonly Relation[]): Guarded[] =>
  tables.flatMap(({ name, owner, grants, sequence }): Guarded[] => [
    { kind: 'table', name, owner, grants },
    ...(sequence ? [{ kind: 'sequence', name: sequence.name, owner, grants: sequence.grants } as const] : []),
  ]);

function guardedNamed(backend: Backend, name: Bytes): Guarded {
  const found = guardedIn(backend.tables).find((each) => each.name === name);
  if (!found) throw new SqlError(`relation "${name}" does not exist`);
  return found;
}

export function roleNamed({ cluster }: Backend, name: Bytes): Bytes {
  if (!cluster.roles.has(name)) throw new SqlError(`role "${name}" does not exist`);
  return name;
}

function readObjects(backend: Backend, words: Words): Guarded[] {
  if (/^(database|schema|function)$/.test(words.next)) throw new NotSimulated(`${backend.verb} on a ${words.next}`);
  const all = words.take('all tables in schema public', 'all sequences in schema public');
  if (all) return guardedIn(backend.tables).filter(({ kind }) => all.includes(kind));
  words.take('table', 'sequence');
  return words.list(() => guardedNamed(backend, words.relation().name));
}

function lettersFor({ kind }: Guarded, asked: readonly string[] | undefined): string {
  const letters = asked?.map((word) => {
    if (!isPrivilege(word)) throw new SqlError(`unrecognized privilege type "${word}"`);
    if (!ALL_RIGHTS[kind].includes(PRIVILEGES[word]))
      throw new SqlError(`invalid privilege type ${upperCase(word)} for ${kind}`);
    return PRIVILEGES[word];
  });
  return letters?.join('') ?? ALL_RIGHTS[kind];
}

function changeReaders(backend: Backend, words: Words): Outcome {
  const { verb, cluster, caller } = backend;
  words.need(verb === 'GRANT' ? 'to' : 'from');
  const names = words.list(() => roleNamed(backend, words.name()));
  words.end();
  backend.needSuperuser('must have admin option on role "pg_read_all_data"');
  for (const [name, role] of cluster.roles) if (names.includes(name)) role.readsAll = verb === 'GRANT';
  caller.changed('setting', 'altered the role', names.join(', '));
  return { tag: `${verb} ROLE` };
}

const readGrantees = (backend: Backend, words: Words): Bytes[] =>
  words.list(() => (words.take('public') ? EVERYONE : roleNamed(backend, words.name())));

function setRights(
  { kind, owner, grants }: Guarded,
  grantees: readonly Bytes[],
  letters: string,
  gives: boolean,
): void {
  for (const grantee of grantees.filter((role) => role !== owner)) {
    const isHeld = (letter: string): boolean =>
      letters.includes(letter) ? gives : (grants.get(grantee) ?? '').includes(letter);
    const held = [...ALL_RIGHTS[kind]].filter(isHeld).join('');
    if (held === '') grants.delete(grantee);
    else grants.set(grantee, held);
  }
}

/** It changes no table that exists. There is one schema, so naming it makes no difference. */
export function alterDefaultRights(backend: Backend, words: Words): Outcome {
  const { session, catalogue, caller } = backend;
  words.take('in schema public');
  const owner = words.take('for role', 'for user') ? roleNamed(backend, words.name()) : session.user;
  words.take('in schema public');
  if (words.take('in schema')) throw new SqlError(`schema "${words.name()}" does not exist`);
  const gives = words.need('grant', 'revoke') === 'grant';
  const asked = words.take('all privileges', 'all') ? undefined : words.list(() => words.name());
  const on = words.take('on tables', 'on sequences');
  if (!on) throw new NotSimulated('a default privilege on anything but tables and sequences');
  words.need(gives ? 'to' : 'from');
  const grantees = readGrantees(backend, words);
  if (words.next === 'with') throw new NotSimulated('WITH GRANT OPTION');
  words.end();
  if (owner !== session.user) backend.needSuperuser(`must be member of role "${owner}"`);
  const kind = on === 'on tables' ? 'table' : 'sequence';
  const future: Guarded = { kind, name: '', owner, grants: catalogue.defaultGrants[kind].get(owner) ?? new Map() };
  setRights(future, grantees, lettersFor(future, asked), gives);
  catalogue.defaultGrants[kind].set(owner, future.grants);
  caller.changed('setting', 'altered the default privileges of', owner);
  return { tag: backend.verb };
}

/** GRANT and REVOKE. They take no lock, and open sessions feel them at once. */
export function changeRights(backend: Backend, words: Words): Outcome {
  const { verb, session, caller } = backend;
  const gives = verb === 'GRANT';
  if (words.take('pg_read_all_data')) return changeReaders(backend, words);
  const asked = words.take('all privileges', 'all') ? undefined : words.list(() => words.name());
  if (!words.take('on')) throw new NotSimulated(`${verb} of a role or of single columns`);
  const objects = readObjects(backend, words).map((object) => ({ ...object, letters: lettersFor(object, asked) }));
  words.need(gives ? 'to' : 'from');
  const grantees = readGrantees(backend, words);
  if (words.next === 'with') throw new NotSimulated('WITH GRANT OPTION');
  words.take('cascade', 'restrict');
  words.end();
  for (const { kind, name, owner } of objects) {
    if (owner !== session.user) backend.needSuperuser(`permission denied for ${kind} ${name}`);
    if (!gives && grantees.includes(owner)) throw new NotSimulated("revoking an owner's rights");
  }
  for (const object of objects) {
    setRights(object, grantees, object.letters, gives);
    caller.changed('setting', gives ? 'granted rights on' : 'revoked rights on', object.name);
  }
  return { tag: verb };
}

export const tableGrants = view(
  'grantor grantee table_catalog table_schema table_name privilege_type is_grantable with_hierarchy',
  ({ tables, session }) =>
    tables.flatMap(({ name, owner, grants }) =>
      [[owner, ALL_RIGHTS.table] as const, ...grants].flatMap(([grantee, letters]) =>
        Object.entries(PRIVILEGES)
          .filter(([, letter]) => letters.includes(letter))
          .map(([privilege]) => ({
            grantor: owner,
            grantee: grantee || 'PUBLIC',
            table_catalog: session.database,
            table_schema: 'public',
            table_name: name,
            privilege_type: upperCase(privilege),
            is_grantable: grantee === owner ? 'YES' : 'NO',
            with_hierarchy: privilege === 'select' ? 'YES' : 'NO',
          })),
      ),
    ),
);

const hasPrivilege = (backend: Backend): SqlFunction =>
  sqlFunction(
    ['text', 'text', 'text'],
    'boolean',
    (...given: Bytes[]) => {
      const [user = '', name = '', asked = ''] = given.length === 2 ? [backend.session.user, ...given] : given;
      const { owner, grants } = guardedNamed(backend, name.replace(/^public\./, ''));
      backend.caller.consulted('privileges');
      return asked.split(',').some((text) => {
        const word = lowerCase(trim(text));
        if (!isPrivilege(word)) throw new SqlError(`unrecognized privilege type: "${text}"`);
        return may(backend.cluster, roleNamed(backend, user), owner, grants, word);
      });
    },
    2,
  );

export const PRIVILEGE_FUNCTIONS = { has_table_privilege: hasPrivilege, has_sequence_privilege: hasPrivilege };
