import type { Bytes } from '../../text/bytes.ts';
import type { Cluster, Grants } from './cluster.ts';

export const EVERYONE = '';

/** In the order in which `\dp` gives their letters. */
export const PRIVILEGES = {
  insert: 'a',
  select: 'r',
  update: 'w',
  delete: 'd',
  truncate: 'D',
  references: 'x',
  trigger: 't',
  usage: 'U',
} as const;
export type Privilege = keyof typeof PRIVILEGES;

export const ALL_RIGHTS = { table: 'arwdDxt', sequence: 'rwU' } as const;

export function may({ roles }: Cluster, user: Bytes, owner: Bytes, grants: Grants, privilege: Privilege): boolean {
  if (user === owner || roles.get(user)?.superuser) return true;
  if (privilege === 'select' && roles.get(user)?.readsAll) return true;
  return [user, EVERYONE].some((grantee) => grants.get(grantee)?.includes(PRIVILEGES[privilege]));
}

/** As `\dp` shows them: nothing while the owner alone has any. */
export const accessList = (owner: Bytes, grants: Grants, kind: keyof typeof ALL_RIGHTS): Bytes[] =>
  grants.size === 0
    ? []
    : [[owner, ALL_RIGHTS[kind]], ...grants].map(([role, letters]) => `${role}=${letters}/${owner}`);
