import { defineCommand } from '../../kernel/command.ts';
import { type Arguments, UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import type { Accounts } from '../../world/accounts.ts';
import type { Follow } from '../../world/files/walk.ts';
import { must } from '../operands.ts';
import { ATTRIBUTE_OPTIONS, changeEach } from './attributes.ts';
import { lastOf, quoted } from './conventions.ts';

const OPTIONS = {
  ...ATTRIBUTE_OPTIONS,
  linkItself: { flags: '-h --no-dereference', help: 'change a link, not what it points to' },
  dereference: { flags: '--dereference', help: 'change what a link points to, as by default' },
  start: { flags: '-H', help: 'with -R, follow links that are operands' },
  always: { flags: '-L', help: 'with -R, follow all links' },
  never: { flags: '-P', help: 'with -R, follow none, as by default' },
} as const;

export interface Owner {
  uid?: number;
  gid?: number;
}

const numberIn = (text: Bytes): number | undefined => (/^\+?\d{1,9}$/.test(text) ? Number(text) : undefined);

export const uidNamed = (accounts: Accounts, name: Bytes): number | undefined =>
  accounts.user(name)?.uid ?? numberIn(name);

export const gidNamed = (accounts: Accounts, name: Bytes): number | undefined =>
  accounts.group(name)?.gid ?? numberIn(name);

function parseOwner(accounts: Accounts, text: Bytes): Owner {
  const [user = '', group, extra] = text.split(text.includes(':') || accounts.user(text) ? ':' : '.');
  const uid = user === '' ? undefined : uidNamed(accounts, user);
  if (user !== '' && uid === undefined) throw new CommandError(`invalid user: '${text}'`);
  if (group === undefined) return { uid };
  const gid = group === '' ? accounts.user(user)?.gid : gidNamed(accounts, group);
  if (extra !== undefined || (gid === undefined && text !== ':')) throw new CommandError(`invalid group: '${text}'`);
  return { uid, gid };
}

function parseGroup(accounts: Accounts, text: Bytes): Owner {
  const gid = gidNamed(accounts, text);
  if (gid === undefined) throw new CommandError(`invalid group: '${text}'`);
  return { gid };
}

function wantedOwner(proc: Proc, { options, operands }: Arguments<typeof OPTIONS>, parse: typeof parseOwner): Owner {
  const { reference } = options;
  const text = reference === undefined ? operands.shift() : undefined;
  if (operands.length === 0) throw new UsageError(`missing operand${text ? ` after '${text}'` : ''}`);
  if (reference === undefined) return parse(proc.accounts, text ?? '');
  const { uid, gid } = must(`failed to get attributes of ${quoted(reference)}`, () => proc.files.stat(reference));
  return parse === parseGroup ? { gid } : { uid, gid };
}

function* changeOwners(proc: Proc, args: Arguments<typeof OPTIONS>, parse: typeof parseOwner): Run {
  const { options, operands, given } = args;
  const { accounts } = proc;
  const owner = wantedOwner(proc, args, parse);
  const noun = parse === parseGroup ? 'group' : 'ownership';
  const keepsUser = noun === 'ownership' && owner.uid === undefined && owner.gid !== undefined;
  const describe = ({ uid = 0, gid = 0 }: Owner): Bytes =>
    [owner.uid !== undefined && accounts.userName(uid), owner.gid !== undefined && accounts.groupName(gid)]
      .filter((name) => name)
      .join(':');
  const alone: Follow = lastOf(given, 'linkItself', 'dereference') === 'linkItself' ? 'never' : 'start';
  const follow = options.recursive ? (lastOf(given, 'start', 'always', 'never') ?? 'never') : alone;
  return yield* changeEach(proc, operands, options, follow, ({ path, inode }) => {
    const before = describe(inode);
    const after = describe(owner);
    const user = keepsUser ? `${accounts.userName(inode.uid)}:` : '';
    const follows = follow !== 'never';
    if (follows) must(`cannot dereference ${quoted(path)}`, () => proc.files.stat(path));
    must(`changing ${noun} of ${quoted(path)}`, () => proc.files.chown(path, owner, follows));
    if (after !== before && (options.changes || options.verbose)) {
      proc.print(`changed ${noun} of ${quoted(path)} from ${user}${before} to ${keepsUser ? ':' : ''}${after}\n`);
    } else if (options.verbose) proc.print(`${noun} of ${quoted(path)} retained as ${after}\n`);
  });
}

export const chown = defineCommand({
  name: 'chown',
  summary: 'change file owner and group',
  usage: '[OPTION]... [OWNER][:[GROUP]] FILE...',
  options: OPTIONS,
  notSimulated: '--from',
  run: (proc, args): Run => changeOwners(proc, args, parseOwner),
});

export const chgrp = defineCommand({
  name: 'chgrp',
  summary: 'change group ownership',
  usage: '[OPTION]... GROUP FILE...',
  options: OPTIONS,
  run: (proc, args): Run => changeOwners(proc, args, parseGroup),
});
