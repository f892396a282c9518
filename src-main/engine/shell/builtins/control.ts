import { searchPath } from '../../kernel/exec.ts';
import { UsageError } from '../../kernel/options.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { evaluate } from '../arithmetic/evaluate.ts';
import { LoopJump, Return, ShellExit } from '../flow.ts';
import { become, runReturnable } from '../invoke.ts';
import { evaluateText, runText } from '../run-text.ts';
import type { Shell } from '../shell.ts';
import { defineBuiltin, wholeNumber } from './builtin.ts';

const JUMP_WORK = 150;

function statusFrom(shell: Shell, name: Bytes, [text]: readonly Bytes[]): number {
  shell.spend(JUMP_WORK);
  if (text === undefined) return shell.status;
  if (/^ *[-+]?\d{1,18} *$/.test(text)) return Number(BigInt.asUintN(8, BigInt(text)));
  shell.warn(`${name}: ${text}: numeric argument required`);
  return 2;
}

export const colon = defineBuiltin({
  name: ':',
  summary: 'do nothing, successfully',
  usage: '[ARGUMENT]...',
  options: {},
  parsing: 'raw',
  takesHelpAsOperand: true,
  *run(): Run {
    return 0;
  },
});

export const exit = defineBuiltin({
  name: 'exit',
  aliases: ['logout'],
  summary: 'leave the shell',
  usage: '[STATUS]',
  options: {},
  parsing: 'raw',
  *run(shell, { calledAs, operands }): Run {
    const isLogin = shell.options.has('login_shell');
    if (calledAs === 'logout' && !isLogin) throw new CommandError("not login shell: use `exit'");
    if (shell.interactive) shell.proc.printError(isLogin ? 'logout\n' : 'exit\n');
    throw new ShellExit(statusFrom(shell, calledAs, operands));
  },
});

export const returnBuiltin = defineBuiltin({
  name: 'return',
  summary: 'leave a function or a sourced file',
  usage: '[STATUS]',
  options: {},
  parsing: 'raw',
  *run(shell, { operands }): Run {
    if (shell.callers.length === 0) throw new CommandError("can only `return' from a function or sourced script", 2);
    throw new Return(statusFrom(shell, 'return', operands));
  },
});

export const loopJumps = (['break', 'continue'] as const).map((kind) =>
  defineBuiltin({
    name: kind,
    summary: kind === 'break' ? 'leave a loop' : 'go on to the next round of a loop',
    usage: '[LOOPS]',
    options: {},
    parsing: 'raw',
    *run(shell, { operands: [count = '1'] }): Run {
      const levels = wholeNumber(count);
      if (shell.loopDepth === 0) throw new CommandError("only meaningful in a `for', `while', or `until' loop", 0);
      if (levels < 1) throw new CommandError(`${count}: loop count out of range`);
      shell.spend(JUMP_WORK);
      throw new LoopJump(kind, Math.min(levels, shell.loopDepth));
    },
  }),
);

export const evalBuiltin = defineBuiltin({
  name: 'eval',
  summary: 'run the arguments as shell text',
  usage: '[ARGUMENT]...',
  options: {},
  run: (shell, { operands }): Run => evaluateText(shell, operands.join(' '), 'eval'),
});

export const source = defineBuiltin({
  name: 'source',
  aliases: ['.'],
  summary: 'run the commands of a file in this shell',
  usage: 'filename [arguments]',
  options: {},
  *run(shell, { operands: [name, ...args] }): Run {
    const { proc, positional } = shell;
    if (name === undefined) throw new UsageError('filename argument required');
    const path = searchPath(proc.files, name, shell.variables.text('PATH')) ?? name;
    if (proc.files.peek(path)?.kind === 'directory') throw new CommandError(`${name}: is a directory`);
    const input = attempt(() => proc.open(path));
    if (input instanceof SystemError) {
      shell.warn(`${name}: ${input.message}`);
      return 1;
    }
    try {
      const text = yield* input.all();
      if (text.includes('\0')) throw new CommandError(`${path}: cannot execute binary file`, 126);
      if (args.length > 0) shell.positional = args;
      return yield* runReturnable(shell, 'source', runText(shell, text, { name: path, file: path, firstLine: 1 }));
    } finally {
      input.close();
      if (args.length > 0) shell.positional = positional;
    }
  },
});

export const exec = defineBuiltin({
  name: 'exec',
  summary: 'replace the shell with a program, or make redirections last',
  usage: '[-c] [COMMAND [ARGUMENT]...] [REDIRECTION]...',
  options: { clear: { flags: '-c', help: 'give the program an empty environment' } },
  notSimulated: '-a -l',
  *run(shell, { options, operands }): Run {
    const { proc, variables } = shell;
    const [name] = operands;
    if (name === undefined) return 0;
    const path = searchPath(proc.files, name, variables.text('PATH'));
    if (path === undefined || !proc.files.peek(path)) {
      shell.warn(`exec: ${name}: not found`);
      if (shell.interactive) return 127;
      throw new ShellExit(127);
    }
    proc.process.env = options.clear ? new Map() : variables.environment();
    shell.traps = new Map();
    shell.interactive = false;
    throw new ShellExit(yield* become(proc, operands, shell.errorPrefix));
  },
});

export const shift = defineBuiltin({
  name: 'shift',
  summary: 'drop the first positional parameters',
  usage: '[COUNT]',
  options: {},
  parsing: 'raw',
  *run(shell, { operands: [text = '1'] }): Run {
    const count = wholeNumber(text);
    if (count < 0) throw new CommandError(`${text}: shift count out of range`);
    if (count > shell.positional.length) return 1;
    shell.spend(shell.positional.length / 64);
    shell.positional = shell.positional.slice(count);
    return 0;
  },
});

export const letBuiltin = defineBuiltin({
  name: 'let',
  summary: 'work out arithmetic expressions',
  usage: 'EXPRESSION...',
  options: {},
  parsing: 'raw',
  *run(shell, { operands }): Run {
    if (operands.length === 0) throw new CommandError('expression expected');
    return Number(operands.map((text) => evaluate(shell, text)).at(-1) === 0n);
  },
});
