import { type Bytes, linesOf } from '../text/bytes.ts';
import { parseOnce } from './files/disk.ts';
import { filesAsRoot } from './files/files.ts';
import type { Host, World } from './world.ts';

export interface Credentials {
  uid: number;
  gid: number;
  /** Includes `gid`. */
  groups: readonly number[];
}

export interface User {
  name: string;
  uid: number;
  gid: number;
  home: Bytes;
  shell: Bytes;
}

export interface Group {
  name: string;
  gid: number;
  members: string[];
}

const records = (text: Bytes): string[][] =>
  linesOf(text)
    .map((line) => line.split(':'))
    .filter((fields) => /^\d+$/.test(fields[2] ?? ''));

const parsePasswd = (text: Bytes): User[] =>
  records(text).map(([name = '', , uid, gid, , home = '/', shell = '/bin/sh']) => {
    return { name, uid: Number(uid), gid: Number(gid), home, shell };
  });

const parseGroup = (text: Bytes): Group[] =>
  records(text).map(([name = '', , gid, members]) => ({
    name,
    gid: Number(gid),
    members: members?.match(/[^,]+/g) ?? [],
  }));

/** What /etc/passwd and /etc/group say now. */
export class Accounts {
  readonly users: readonly User[];
  readonly groups: readonly Group[];

  constructor(world: World, host: Host) {
    const files = filesAsRoot(world, host);
    const passwd = files.peek('/etc/passwd');
    const group = files.peek('/etc/group');
    this.users = passwd ? parseOnce(passwd, parsePasswd) : [];
    this.groups = group ? parseOnce(group, parseGroup) : [];
  }

  user(nameOrId: string | number): User | undefined {
    return this.users.find((user) => user.name === nameOrId || user.uid === nameOrId);
  }

  group(nameOrId: string | number): Group | undefined {
    return this.groups.find((group) => group.name === nameOrId || group.gid === nameOrId);
  }

  userName(uid: number): string {
    return this.user(uid)?.name ?? String(uid);
  }

  groupName(gid: number): string {
    return this.group(gid)?.name ?? String(gid);
  }

  credentials({ name, uid, gid }: User): Credentials {
    const others = this.groups.filter((group) => group.gid !== gid && group.members.includes(name));
    return { uid, gid, groups: Object.freeze([gid, ...others.map((group) => group.gid)]) };
  }
}

export const SYSTEM_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';

export function loginEnvironment(user: User): Map<string, Bytes> {
  return new Map([
    ['HOME', user.home],
    ['LOGNAME', user.name],
    ['PATH', SYSTEM_PATH],
    ['SHELL', user.shell],
    ['USER', user.name],
  ]);
}
