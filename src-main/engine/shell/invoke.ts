import { runCommand } from '../kernel/command.ts';
import { ExecError, exec } from '../kernel/exec.ts';
import { FAILURE_WORK, type Proc } from '../kernel/proc.ts';
import type { Run } from '../kernel/run.ts';
import type { Bytes } from '../text/bytes.ts';
import type { Binding } from './assign.ts';
import { runBuiltin } from './builtins/builtin.ts';
import { BUILTINS } from './builtins/index.ts';
import { forkPatiently, waitInForeground } from './children.ts';
import { runCommandNode, runList } from './execute.ts';
import { Return } from './flow.ts';
import type { Shell, ShellFunction } from './shell.ts';
import { runTrap } from './traps.ts';

const BUILTIN_WORK = 12;
const CALL_WORK = 25;

/** A simple command whose words have been expanded. */
export interface Call {
  argv: readonly Bytes[];
  /** The array assignments among the words, such as `a=(1 2)` after `declare`. */
  arrays: ReadonlyMap<Bytes, Binding>;
  /** The process ends afterwards, so a program may take it over. */
  isLast: boolean;
}

/** Runs a function or a sourced file, either of which `return` ends. */
export function* runReturnable(shell: Shell, name: Bytes, body: Run): Run {
  const { callers } = shell;
  shell.callers = [name, ...callers];
  try {
    shell.status = yield* body;
  } catch (jump) {
    if (!(jump instanceof Return)) throw jump;
    shell.status = jump.status;
  } finally {
    shell.callers = callers;
  }
  if (shell.traps.has('RETURN')) yield* runTrap(shell, 'RETURN');
  return shell.status;
}

/** Takes away the traps that a function does not inherit, and gives them. */
function hideTraps(shell: Shell): [string, Bytes][] {
  const isHidden = (condition: string): boolean =>
    condition === 'ERR'
      ? !shell.options.has('errtrace')
      : /^(DEBUG|RETURN)$/.test(condition) && !shell.options.has('functrace');
  const traps = [...shell.traps];
  if (traps.length > 0) shell.traps = new Map(traps.filter(([condition]) => !isHidden(condition)));
  return traps.filter(([condition]) => isHidden(condition));
}

function* callFunction(shell: Shell, { node, source: definedIn }: ShellFunction, argv: readonly Bytes[]): Run {
  const { positional, source, loopDepth } = shell;
  const { name, body } = node;
  shell.spend(CALL_WORK + shell.callers.length);
  const hidden = hideTraps(shell);
  shell.positional = argv.slice(1);
  shell.source = definedIn;
  shell.loopDepth = 0;
  shell.variables.enterScope(true);
  try {
    const run = body.type === 'CompoundList' ? runList(shell, body) : runCommandNode(shell, body, false);
    return yield* runReturnable(shell, name.value, run);
  } finally {
    shell.variables.leaveScope();
    shell.positional = positional;
    shell.source = source;
    shell.loopDepth = loopDepth;
    if (hidden.length > 0) shell.traps = new Map([...hidden, ...shell.traps]);
  }
}

/** Turns `proc` into a program, or says in the words of bash why it cannot. */
export function* become(proc: Proc, argv: readonly Bytes[], errorPrefix: Bytes): Run {
  const [name = ''] = argv;
  try {
    return yield* exec(proc, argv);
  } catch (error) {
    if (!(error instanceof ExecError)) throw error;
    proc.spend(FAILURE_WORK);
    const isUnknown = !name.includes('/') && error.message === 'No such file or directory';
    proc.printError(`${errorPrefix}: ${name}: ${isUnknown ? 'command not found' : error.message}\n`);
    return error.status;
  }
}

function* runProgram(shell: Shell, { argv, isLast }: Call): Run {
  const { proc, errorPrefix } = shell;
  if (isLast) {
    proc.process.env = shell.variables.environment();
    return yield* become(proc, argv, errorPrefix);
  }
  const child = yield* forkPatiently(shell, () => proc.machine.fork(proc, {}, (own) => become(own, argv, errorPrefix)));
  const [status = 0] = yield* waitInForeground(shell, [child], () => argv.join(' '));
  return status;
}

export function isBuiltin(shell: Shell, name: Bytes): boolean {
  return BUILTINS.has(name) || shell.proc.machine.commands.get(name)?.builtin === true;
}

/** Runs a builtin or a program, passing over functions. */
export function invokeCommand(shell: Shell, call: Call): Run {
  const [name = ''] = call.argv;
  const builtin = BUILTINS.get(name);
  const command = shell.proc.machine.commands.get(name);
  shell.spend(BUILTIN_WORK);
  if (builtin) return runBuiltin(shell, builtin, call);
  if (!command?.builtin) return runProgram(shell, call);
  return runCommand(shell.proc, command, call.argv, command.foreign ? name : `${shell.errorPrefix}: ${name}`);
}

export function invoke(shell: Shell, call: Call): Run {
  const shellFunction = shell.functions.get(call.argv[0] ?? '');
  return shellFunction ? callFunction(shell, shellFunction, call.argv) : invokeCommand(shell, call);
}
