import { absentProgram } from '../../../kernel/absences.ts';
import { defineCommand } from '../../../kernel/command.ts';
import { searchPath } from '../../../kernel/exec.ts';
import { type Arguments, UsageError } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import { type Bytes, joinLines } from '../../../text/bytes.ts';
import { loginEnvironment, SYSTEM_PATH, type User } from '../../../world/accounts.ts';
import { filesAsRoot } from '../../../world/files/files.ts';
import { EXECUTE } from '../../../world/files/lookup.ts';
import { absolutePath } from '../../../world/files/paths.ts';
import { logAuth, runAs } from '../run-as.ts';
import { Sudoers } from './sudoers.ts';

const KEPT_VARIABLES = /^(TERM|LANG|LANGUAGE|LC_\w+|TZ|COLORTERM|LS_COLORS)$/;
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

const OPTIONS = {
  user: { flags: '-u --user', value: 'USER', help: 'run as this user instead of root' },
  group: { flags: '-g --group', value: 'GROUP', help: 'run with this primary group' },
  login: { flags: '-i --login', help: "run the user's login shell, in their home" },
  shell: { flags: '-s --shell', help: 'run a shell here' },
  list: { flags: '-l --list', help: 'list what may be run, or check one command' },
  other: { flags: '-U --other-user', value: 'USER', help: "with -l, list this user's rights" },
  keep: { flags: '-E --preserve-env', help: 'keep the environment' },
  home: { flags: '-H --set-home', help: "set HOME to the user's home, even with -E" },
  never: { flags: '-n --non-interactive', help: 'fail rather than ask for a password, as is always done here' },
  stdin: { flags: '-S --stdin', help: 'read a password from standard input, though none is ever asked for' },
  forget: { flags: '-k --reset-timestamp -K --remove-timestamp', help: 'forget a cached password' },
  validate: { flags: '-v --validate', help: 'only check that sudo may be used' },
} as const;

type Options = Arguments<typeof OPTIONS>['options'];

interface Request {
  caller: User;
  target: User;
  argv: Bytes[];
  /** It chooses the group or the environment, which only a rule for ALL commands allows. */
  isCustomised: boolean;
}

const idOrName = (word: Bytes): Bytes | number => (/^#\d+$/.test(word) ? Number(word.slice(1)) : word);

function userNamed(proc: Proc, word: Bytes): User {
  const user = proc.accounts.user(idOrName(word));
  if (!user) throw new CommandError(`unknown user ${word}`);
  return user;
}

function groupId(proc: Proc, word: Bytes): number {
  const group = proc.accounts.group(idOrName(word));
  if (!group) throw new CommandError(`unknown group ${word}`);
  return group.gid;
}

function listRights(proc: Proc, sudoers: Sudoers, user: User): number {
  const where = `${user.name} on ${proc.host.name}`;
  const lines = sudoers
    .rulesFor(user)
    .map((rule) => `    (${rule.runAs.replace(':', ' : ')}) ${rule.needsPassword ? '' : 'NOPASSWD: '}${rule.command}`);
  if (lines.length === 0) {
    proc.print(`User ${user.name} is not allowed to run sudo on ${proc.host.name}.\n`);
    return 1;
  }
  const defaults = sudoers.defaults.join(', ').replaceAll('"', '').replaceAll(':', '\\:');
  proc.print(`Matching Defaults entries for ${where}:\n    ${defaults}\n\n`);
  proc.print(`User ${user.name} may run the following commands on ${proc.host.name}:\n${joinLines(lines)}`);
  return 0;
}

/** With -i or -s the words go to a shell, escaped so that only variables are expanded. */
function commandLine(proc: Proc, options: Options, target: User, words: Bytes[]): Bytes[] {
  if (!options.login && !options.shell) return words;
  const shell = options.login ? [target.shell, '--login'] : [proc.env.get('SHELL') ?? target.shell];
  const script = words.map((word) => word.replace(/[^\w$-]/g, '\\$&') || "''").join(' ');
  return words.length === 0 ? shell : [...shell, '-c', script];
}

function findProgram(proc: Proc, name: Bytes, path: Bytes): Bytes {
  const files = filesAsRoot(proc.world, proc.host);
  const found = name.includes('/') ? absolutePath(proc.process.cwd, name) : searchPath(files, name, path);
  const inode = files.peek(found ?? '');
  if (found && inode?.kind === 'file' && files.can(inode, EXECUTE)) return found;
  proc.absence = absentProgram(proc, name);
  const hint = name === 'cd' ? '\nsudo: "cd" is a shell built-in command, it cannot be run directly.' : '';
  throw new CommandError(`${name}: command not found${hint}`);
}

function record(proc: Proc, { caller, target, argv }: Request, refusal?: string): void {
  const { tty, cwd } = proc.process;
  const facts = [refusal, tty && `TTY=${tty}`, `PWD=${cwd}`, `USER=${target.name}`, `COMMAND=${argv.join(' ')}`];
  const message = `${caller.name.padStart(8)} : ${facts.filter(Boolean).join(' ; ')}`;
  logAuth(proc, refusal ? 'alert' : 'notice', message.replaceAll('\n', '#012'));
}

/** Records the attempt, and says whether it may go on. */
function authorise(proc: Proc, sudoers: Sudoers, request: Request): boolean {
  const { caller, target, argv } = request;
  const rule = sudoers.ruleAllowing(caller, target, argv[0] ?? '', argv.slice(1));
  const refuse = (reason: string, message: Bytes): boolean => {
    record(proc, request, reason);
    proc.printError(`${message}\n`);
    return false;
  };
  if (sudoers.rulesFor(caller).length === 0)
    return refuse('user NOT in sudoers', `${caller.name} is not in the sudoers file.`);
  if (!rule || (request.isCustomised && rule.command !== 'ALL')) {
    const deed = `execute '${argv.join(' ')}' as ${target.name} on ${proc.host.name}`;
    return refuse('command not allowed', `Sorry, user ${caller.name} is not allowed to ${deed}.`);
  }
  if (rule.needsPassword && caller.uid !== 0 && caller.uid !== target.uid)
    return refuse('a password is required', 'sudo: a password is required');
  record(proc, request);
  return true;
}

function environment(proc: Proc, options: Options, { caller, target, argv }: Request): Map<string, Bytes> {
  const kept = [...proc.env].filter(([name]) => options.keep || KEPT_VARIABLES.test(name));
  const env = new Map([...kept, ...loginEnvironment(target)]);
  if (options.keep && !options.home && !options.login) env.set('HOME', proc.env.get('HOME') ?? target.home);
  return env
    .set('SUDO_COMMAND', argv.join(' '))
    .set('SUDO_USER', caller.name)
    .set('SUDO_UID', String(caller.uid))
    .set('SUDO_GID', String(caller.gid));
}

function startingDirectory(proc: Proc, options: Options, { home }: User): Bytes {
  if (!options.login) return proc.process.cwd;
  if (filesAsRoot(proc.world, proc.host).peek(home)) return home;
  proc.warn(`unable to change directory to ${home}: No such file or directory`);
  return proc.process.cwd;
}

export const sudo = defineCommand({
  name: 'sudo',
  summary: 'run a command as another user',
  usage: '[-EHkn] [-u USER] [-g GROUP] [-i | -s] [VAR=VALUE]... [COMMAND [ARG]...]',
  notes: 'Accounts have no passwords here, so a rule without NOPASSWD refuses.',
  parsing: 'posix',
  options: OPTIONS,
  notSimulated: `-A --askpass -b --background -B --bell -C --close-from -D --chdir -e --edit -h --host -N --no-update
    -P --preserve-groups -p --prompt -R --chroot -r --role -t --type -T --command-timeout -V`,
  describeMisuse: ({ message, flag }) =>
    `${flag ? `sudo: ${message}\n` : ''}usage: sudo -k | -v | -l [-U user] [command]\n` +
    'usage: sudo [-EHkn] [-g group] [-u user] [VAR=value] [-i | -s] [command [arg ...]]\n',
  *run(proc, { options, operands }): Run {
    const firstWord = operands.findIndex((word) => !ASSIGNMENT.test(word));
    const words = firstWord < 0 ? [] : operands.slice(firstWord);
    const self = proc.accounts.user(proc.process.uid);
    if (!self) throw new CommandError('you do not exist in the passwd database');
    if (options.other !== undefined && !options.list) throw new UsageError('-U needs -l');
    if (options.login && options.shell) throw new CommandError('you may not specify both the -i and -s options');
    const sudoers = new Sudoers(proc);
    const mayUse = sudoers.rulesFor(self).length > 0;
    if ((options.validate || options.other !== undefined) && !mayUse) {
      proc.printError(`Sorry, user ${self.name} may not run sudo on ${proc.host.name}.\n`);
      return 1;
    }
    const caller = options.other === undefined ? self : userNamed(proc, options.other);
    const target = userNamed(proc, options.user ?? (options.group ? caller.name : '#0'));
    const gid = options.group === undefined ? undefined : groupId(proc, options.group);
    const [name, ...args] = commandLine(proc, options, target, words);
    if (name === undefined && options.list) return listRights(proc, sudoers, caller);
    if (name === undefined && (options.forget || options.validate)) return 0;
    if (name === undefined) throw new UsageError('no command');

    const path = sudoers.setting('secure_path') ?? proc.env.get('PATH') ?? SYSTEM_PATH;
    const program = findProgram(proc, name, path);
    const assignments = operands.slice(0, operands.length - words.length);
    const isCustomised = options.keep || gid !== undefined || assignments.length > 0;
    const request = { caller, target, argv: [program, ...args], isCustomised };
    if (options.list) {
      const rule = sudoers.ruleAllowing(caller, target, program, args);
      if (rule) proc.print(`${request.argv.join(' ')}\n`);
      return rule ? 0 : 1;
    }
    if (!authorise(proc, sudoers, request)) return 1;
    const env = environment(proc, options, request).set('PATH', path);
    for (const assignment of assignments) {
      const [, variable = '', value = ''] = ASSIGNMENT.exec(assignment) ?? [];
      env.set(variable, value);
    }
    return yield* runAs(proc, {
      service: options.login ? 'sudo-i' : 'sudo',
      user: target,
      gid,
      argv: [env.get('PATH') === path ? name : program, ...args],
      env,
      cwd: startingDirectory(proc, options, target),
      describeFailure: (error) => `sudo: unable to execute ${program}: ${error.message}`,
    });
  },
});
