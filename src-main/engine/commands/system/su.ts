import { defineCommand } from '../../kernel/command.ts';
import type { Arguments } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { loginEnvironment, type User } from '../../world/accounts.ts';
import { filesAsRoot } from '../../world/files/files.ts';
import { baseName } from '../../world/files/paths.ts';
import { logAuth, runAs } from './run-as.ts';

const OPTIONS = {
  command: { flags: '-c --command --session-command', value: 'COMMAND', help: 'pass one command to the shell' },
  login: { flags: '-l --login', help: 'start a login shell in the home directory; the same as -' },
  shell: { flags: '-s --shell', value: 'SHELL', help: "use this instead of the user's own shell" },
  keep: { flags: '-m -p --preserve-environment', help: 'keep HOME, SHELL, USER and LOGNAME' },
} as const;

const NOT_SIMULATED = '-w --whitelist-environment -g --group -G --supp-group -f --fast -P --pty -h -V';

type Options = Arguments<typeof OPTIONS>['options'];

function userNamed(proc: Proc, name: Bytes): User {
  const user = proc.accounts.user(name);
  if (user) return user;
  throw new CommandError(`user ${name} does not exist or the user entry does not contain all the required fields`);
}

function environment(proc: Proc, user: User, isLogin: boolean, keep: boolean): ReadonlyMap<string, Bytes> {
  if (!isLogin && keep) return proc.env;
  const kept = [...proc.env].filter(([name]) => !isLogin || name === 'TERM');
  return new Map([...kept, ...loginEnvironment(user)]);
}

function* runShell(proc: Proc, options: Options, operands: Bytes[]): Run {
  const isLogin = options.login || operands[0] === '-';
  const [name = 'root', ...args] = operands.slice(operands[0] === '-' ? 1 : 0);
  const user = userNamed(proc, name);
  const who = `(to ${name}) ${proc.accounts.userName(proc.process.uid)} on ${proc.process.tty ?? 'none'}`;
  if (proc.name === 'su') logAuth(proc, 'notice', proc.isRoot ? who : `FAILED SU ${who}`);
  if (!proc.isRoot) throw new CommandError('Authentication failure');
  const shell = options.shell ?? user.shell;
  const hasHome = filesAsRoot(proc.world, proc.host).peek(user.home) !== undefined;
  if (isLogin && !hasHome) proc.warn(`warning: cannot change directory to ${user.home}: No such file or directory`);
  const script = options.command === undefined ? [] : ['-c', options.command];
  return yield* runAs(proc, {
    service: isLogin ? `${proc.name}-l` : proc.name,
    user,
    argv: [shell, ...(isLogin && baseName(shell).endsWith('sh') ? ['--login'] : []), ...script, ...args],
    env: environment(proc, user, isLogin, options.keep),
    cwd: isLogin && hasHome ? user.home : proc.process.cwd,
    describeFailure: (error) => `${proc.name}: failed to execute ${shell}: ${error.message}`,
  });
}

export const su = defineCommand({
  name: 'su',
  summary: 'run a shell as another user',
  usage: '[OPTION]... [-] [USER [ARG]...]',
  notes: 'Accounts have no passwords here, so only root can switch: use sudo su.',
  options: OPTIONS,
  notSimulated: NOT_SIMULATED,
  complete: (proc) => proc.accounts.users.map((user) => user.name),
  run: (proc, { options, operands }): Run => runShell(proc, options, operands),
});

export const runuser = defineCommand({
  name: 'runuser',
  summary: 'as root, run a command as another user',
  usage: '-u USER [--] COMMAND [ARG]... | [OPTION]... [-] [USER [ARG]...]',
  admin: true,
  options: { ...OPTIONS, user: { flags: '-u --user', value: 'USER', help: 'run a command directly, with no shell' } },
  notSimulated: NOT_SIMULATED,
  *run(proc, { options, operands }): Run {
    if (!proc.isRoot) throw new CommandError('may not be used by non-root users');
    if (options.user === undefined) return yield* runShell(proc, options, operands);
    if (options.login || options.shell || options.command)
      throw new CommandError('options --{shell,fast,command,session-command,login} and --user are mutually exclusive');
    if (operands.length === 0) throw new CommandError('no command was specified');
    const user = userNamed(proc, options.user);
    return yield* runAs(proc, {
      service: 'runuser',
      user,
      argv: operands,
      env: environment(proc, user, false, options.keep),
      cwd: proc.process.cwd,
      describeFailure: (error) => `runuser: failed to execute ${operands[0]}: ${error.message}`,
    });
  },
});

export const nologin = defineCommand({
  name: 'nologin',
  summary: 'refuse a login politely',
  usage: '',
  admin: true,
  parsing: 'raw',
  options: {},
  *run(proc): Run {
    proc.print('This account is currently not available.\n');
    return 1;
  },
});
