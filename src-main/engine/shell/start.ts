import { NotSimulated } from '../errors.ts';
import type { Proc } from '../kernel/proc.ts';
import { CommandError, type Run } from '../kernel/run.ts';
import { type Bytes, wordsOf } from '../text/bytes.ts';
import { SYSTEM_PATH } from '../world/accounts.ts';
import { attempt, SystemError } from '../world/errno.ts';
import { ShellArray } from './arrays.ts';
import { applyOptions } from './builtins/set.ts';
import { EXPORTED_FUNCTION } from './declarations.ts';
import { interact } from './interactive.ts';
import { runReturnable } from './invoke.ts';
import { needsMore, PARSE_WORK_PER_BYTE, parseProgram } from './parse.ts';
import { runText } from './run-text.ts';
import { Shell } from './shell.ts';
import { liveAsShell } from './traps.ts';

const START_WORK = 150;
const INTERACTIVE_OPTIONS = ['emacs', 'expand_aliases', 'histexpand', 'history', 'monitor'] as const;
const SKIPPING_FLAGS = ['--norc', '--noprofile'];
const VERSION = '5.2.15(1)-release';

function setUpVariables(shell: Shell): void {
  const { variables, proc, quietFiles } = shell;
  const { uid, parent, cwd, groups } = proc.process;
  const claimed = variables.text('PWD');
  if (claimed?.startsWith('/') && quietFiles.peek(claimed)?.number === quietFiles.peek(cwd)?.number)
    shell.directory = claimed;
  const level = String((Number(variables.text('SHLVL')) || 0) + 1);
  const groupsOfValues: [attributes: string, values: Record<string, Bytes | ShellArray>][] = [
    ['x', { PWD: shell.directory, SHLVL: level }],
    ['ir', { UID: String(uid), EUID: String(uid), PPID: String(parent) }],
    [
      '',
      { BASH: '/bin/bash', BASH_VERSION: VERSION, HOSTNAME: proc.host.name, OSTYPE: 'linux-gnu', HOSTTYPE: 'x86_64' },
    ],
    ['', { IFS: ' \t\n', OPTIND: '1', PS4: '+ ', PATH: variables.text('PATH') ?? SYSTEM_PATH }],
    [
      '',
      {
        BASH_VERSINFO: new ShellArray(false, wordsOf('5 2 15 1 release')),
        GROUPS: new ShellArray(false, groups.map(String)),
      },
    ],
  ];
  for (const [attributes, values] of groupsOfValues) {
    for (const [name, value] of Object.entries(values)) {
      const variable = variables.writable(name);
      variable.value = value;
      variable.attributes += attributes;
    }
  }
}

function importFunctions(shell: Shell): void {
  for (const [key, body] of shell.proc.env) {
    const name = EXPORTED_FUNCTION.exec(key)?.[1];
    if (name === undefined) continue;
    shell.spend(body.length * PARSE_WORK_PER_BYTE);
    const node = parseProgram(`${name} ${body}`).commands[0]?.statements[0]?.command;
    if (node?.type === 'Function') shell.functions = new Map(shell.functions).set(name, { node, source: shell.source });
  }
}

function* readStartupFiles(shell: Shell, flags: ReadonlySet<string>): Run<void> {
  const home = shell.variables.text('HOME') ?? '';
  const exists = (path: Bytes): boolean => shell.quietFiles.peek(path) !== undefined;
  const profile = ['.bash_profile', '.bash_login', '.profile'].map((name) => `${home}/${name}`).find(exists);
  let paths = shell.interactive && !flags.has('--norc') ? ['/etc/bash.bashrc', `${home}/.bashrc`] : [];
  if (shell.options.has('login_shell')) paths = flags.has('--noprofile') ? [] : ['/etc/profile', profile ?? ''];
  for (const path of paths.filter(exists)) {
    const text = attempt(() => shell.quietFiles.read(path));
    if (text instanceof SystemError) shell.warn(`${path}: ${text.message}`);
    else
      yield* runReturnable(
        shell,
        'source',
        runText(shell, text, { name: `${shell.source.name}: ${path}`, file: path, firstLine: 1 }),
      );
  }
}

/** Reads no further than each command, so that the command can read what follows it. */
function* runStandardInput(shell: Shell): Run {
  let firstLine = 1;
  let lines: Bytes[] = [];
  for (let ended = false; !ended; ) {
    const line = yield* shell.proc.stdin.line();
    ended = line === null;
    if (line !== null) lines.push(line);
    const text = lines.join('\n');
    shell.spend(text.length * PARSE_WORK_PER_BYTE);
    if (!ended && needsMore(text)) continue;
    if (text !== '') yield* runText(shell, text, { name: shell.source.name, firstLine, mustParse: true });
    firstLine += lines.length;
    lines = [];
  }
  return shell.status;
}

function* runScript(shell: Shell, path: Bytes): Run {
  const input = attempt(() => shell.proc.open(path));
  if (input instanceof SystemError)
    throw new CommandError(`${path}: ${input.message}`, input.code === 'ENOENT' ? 127 : 126);
  if (shell.quietFiles.peek(path)?.kind === 'directory') throw new CommandError(`${path}: Is a directory`, 126);
  const start = (yield* input.chunk()) ?? '';
  if (start.split('\n', 1).join('').includes('\0')) throw new CommandError(`${path}: cannot execute binary file`, 126);
  const text = start + (yield* input.all());
  input.close();
  return yield* runText(shell, text, { name: path, file: path, firstLine: 1, mustParse: true });
}

/** Takes the flags that only starting a shell has, and applies those that it shares with `set`. */
function readFlags(shell: Shell, args: readonly Bytes[]): { flags: Set<string>; operands: readonly Bytes[] } {
  const flags = new Set<string>();
  let rest = args;
  for (let [word] = rest; word !== undefined && /^--./.test(word); [word] = rest) {
    if (/^--(posix|rcfile|init-file|restricted|debugger|noediting)$/.test(word))
      throw new NotSimulated(`the option ${word}`);
    if (![...SKIPPING_FLAGS, '--login', '--version'].includes(word))
      throw new CommandError(`${word}: invalid option`, 2);
    flags.add(word === '--login' ? 'l' : word);
    rest = rest.slice(1);
  }
  const operands = applyOptions(shell, rest, (letter) => 'cils'.includes(letter) && flags.add(letter).has(letter));
  return { flags, operands: operands ?? [] };
}

function* runInput(shell: Shell, flags: ReadonlySet<string>, subject: Bytes | undefined): Run {
  const startup = readStartupFiles(shell, flags);
  if (subject === undefined && shell.interactive && shell.proc.stream(0).terminal)
    return yield* interact(shell, startup);
  yield* startup;
  shell.interactive = false;
  if (subject === undefined) return yield* runStandardInput(shell);
  if (!flags.has('c')) return yield* runScript(shell, subject);
  return yield* runText(shell, subject, {
    name: shell.scriptName,
    label: '-c',
    firstLine: 1,
    isLast: true,
    mustParse: true,
  });
}

/** The life of a `bash` process. */
export function* runShell(proc: Proc, calledAs: Bytes, args: readonly Bytes[]): Run {
  proc.spend(START_WORK + 2 * proc.env.size);
  const shell = new Shell(proc);
  shell.source = { ...shell.source, name: calledAs.startsWith('-') ? 'bash' : calledAs };
  const { flags, operands } = readFlags(shell, args);
  if (flags.has('--version')) {
    proc.print(`GNU bash, version ${VERSION} (x86_64-pc-linux-gnu)\n`);
    return 0;
  }
  const subject = flags.has('s') && !flags.has('c') ? undefined : operands[0];
  if (flags.has('c') && subject === undefined) throw new CommandError('-c: option requires an argument', 2);
  const named = flags.has('c') ? operands.slice(1) : operands;
  shell.scriptName = (subject !== undefined && named[0]) || calledAs;
  shell.positional = subject === undefined ? named : named.slice(1);
  if (flags.has('c') || subject === undefined) shell.inputFlag = flags.has('c') ? 'c' : 's';
  shell.interactive = flags.has('i') || (subject === undefined && proc.stream(0).terminal !== undefined);
  if (flags.has('l') || calledAs.startsWith('-')) shell.setOption('login_shell', true);
  if (shell.interactive) for (const option of INTERACTIVE_OPTIONS) shell.setOption(option, true);
  // A script or an agent that writes "#!/bin/sh" does not mean an earlier line.
  if (proc.stream(0).terminal?.attended === false) shell.setOption('histexpand', false);
  setUpVariables(shell);
  importFunctions(shell);
  return yield* liveAsShell(shell, runInput(shell, flags, subject));
}
