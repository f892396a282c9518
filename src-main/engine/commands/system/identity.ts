import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import type { Accounts, Credentials } from '../../world/accounts.ts';

/** Describes each named user, or the caller if there is none. */
function eachUser(proc: Proc, names: readonly Bytes[], describe: (who: Credentials, name?: Bytes) => Bytes): number {
  const { accounts } = proc;
  let status = 0;
  if (names.length === 0) proc.print(describe(proc.process));
  for (const name of names) {
    const user = accounts.user(name) ?? (/^\d+$/.test(name) ? accounts.user(Number(name)) : undefined);
    if (user) proc.print(describe(accounts.credentials(user), name));
    else {
      proc.warn(`'${name}': no such user`);
      status = 1;
    }
  }
  return status;
}

function inFull(accounts: Accounts, { uid, gid, groups }: Credentials): Bytes {
  const named = (id: number, name: string | undefined): string => (name ? `${id}(${name})` : String(id));
  const group = (id: number): string => named(id, accounts.group(id)?.name);
  return `uid=${named(uid, accounts.user(uid)?.name)} gid=${group(gid)} groups=${groups.map(group).join(',')}\n`;
}

export const id = defineCommand({
  name: 'id',
  summary: 'print user and group ids',
  usage: '[OPTION]... [USER]...',
  options: {
    user: { flags: '-u --user', help: 'only the user' },
    group: { flags: '-g --group', help: 'only the primary group' },
    groups: { flags: '-G --groups', help: 'only the groups' },
    names: { flags: '-n --name', help: 'names instead of numbers' },
    real: { flags: '-r --real', help: 'real ids, which here are the effective ones' },
    all: { flags: '-a', help: 'changes nothing, as in GNU id' },
  },
  notSimulated: '-Z --context -z --zero',
  *run(proc, { options, operands }): Run {
    const { accounts } = proc;
    const choices = [options.user, options.group, options.groups].filter(Boolean).length;
    if (choices > 1) throw new CommandError('cannot print "only" of more than one choice');
    if (choices === 0 && (options.names || options.real))
      throw new CommandError('cannot print only names or real IDs in default format');
    return eachUser(proc, operands, (who) => {
      if (choices === 0) return inFull(accounts, who);
      if (options.user) return `${options.names ? accounts.userName(who.uid) : who.uid}\n`;
      const ids = options.group ? [who.gid] : who.groups;
      return `${ids.map((gid) => (options.names ? accounts.groupName(gid) : gid)).join(' ')}\n`;
    });
  },
});

export const groups = defineCommand({
  name: 'groups',
  summary: 'print the groups that a user is in',
  usage: '[USER]...',
  options: {},
  *run(proc, { operands }): Run {
    const { accounts } = proc;
    return eachUser(proc, operands, (who, name) => {
      return `${name ? `${name} : ` : ''}${who.groups.map((gid) => accounts.groupName(gid)).join(' ')}\n`;
    });
  },
});

export const whoami = defineCommand({
  name: 'whoami',
  summary: 'print your user name',
  usage: '',
  options: {},
  *run(proc, { operands }): Run {
    if (operands.length > 0) throw new UsageError(`extra operand '${operands[0]}'`);
    const user = proc.accounts.user(proc.process.uid);
    if (!user) throw new CommandError(`cannot find name for user ID ${proc.process.uid}`);
    proc.print(`${user.name}\n`);
    return 0;
  },
});
