import type {
  ArithmeticExpression,
  ArithmeticFor,
  Case,
  CommandNode,
  CompoundList,
  For,
  If,
  Select,
  Subshell,
  While,
} from 'unbash';
import { NotSimulated } from '../errors.ts';
import { NOT_SIMULATED_STATUS } from '../kernel/command.ts';
import type { Run } from '../kernel/run.ts';
import type { Bytes } from '../text/bytes.ts';
import { assign } from './assign.ts';
import { forkSubshell, waitInForeground } from './children.ts';
import { matchesPattern, runTestCommand } from './conditions.ts';
import { asCondition, runList, runStatements } from './execute.ts';
import { expandArithmetic, expandPattern, expandText, expandWords } from './expand/words.ts';
import { FatalError, LoopJump, ShellError } from './flow.ts';
import type { Shell } from './shell.ts';
import { trace } from './trace.ts';
import { unparseArithmetic, unparseLine } from './unparse.ts';
import { isName } from './variables.ts';

type Compound = Exclude<CommandNode, { type: 'Command' | 'Redirected' }>;

const ROUND_WORK = 5;

function* runIf(shell: Shell, node: If): Run {
  for (const { clause, then } of [node, ...node.elif]) {
    if ((yield* asCondition(shell, runList(shell, clause))) === 0) return yield* runList(shell, then);
  }
  return node.else ? yield* runList(shell, node.else) : 0;
}

/** Runs `body` for as long as `prepare` says that there is another round. */
function* loop(shell: Shell, body: CompoundList, prepare: () => Run<boolean>): Run {
  let status = 0;
  shell.loopDepth++;
  try {
    for (;;) {
      try {
        shell.spend(ROUND_WORK);
        if (!(yield* prepare())) return status;
        status = yield* runList(shell, body);
      } catch (jump) {
        if (!(jump instanceof LoopJump) || --jump.levels > 0) throw jump;
        status = 0;
        if (jump.kind === 'break') return status;
      }
    }
  } finally {
    shell.loopDepth--;
  }
}

function runWhile(shell: Shell, { kind, clause, body }: While): Run {
  return loop(shell, body, function* (): Run<boolean> {
    return ((yield* asCondition(shell, runList(shell, clause))) === 0) === (kind === 'while');
  });
}

function* itemsOf(shell: Shell, { name, wordlist }: For | Select): Run<readonly Bytes[]> {
  if (!isName(name.text)) throw new ShellError(`\`${name.text}': not a valid identifier`);
  return wordlist ? yield* expandWords(shell, wordlist) : shell.positional;
}

function* runFor(shell: Shell, node: For): Run {
  const items = yield* itemsOf(shell, node);
  let index = 0;
  return yield* loop(shell, node.body, function* (): Run<boolean> {
    const item = items[index++];
    if (item === undefined) return false;
    if (shell.options.has('xtrace')) {
      yield* trace(shell, `for ${node.name.text} in ${node.wordlist?.map((word) => word.text).join(' ') ?? '"$@"'}`);
    }
    assign(shell, node.name.text, item);
    return true;
  });
}

function* runSelect(shell: Shell, node: Select): Run {
  const items = yield* itemsOf(shell, node);
  const menu = items.map((item, index) => `${index + 1}) ${item}\n`).join('');
  let reply: Bytes | null = '';
  return yield* loop(shell, node.body, function* (): Run<boolean> {
    do {
      shell.proc.printError(`${reply === '' ? menu : ''}${shell.variables.text('PS3') ?? '#? '}`);
      reply = yield* shell.proc.stdin.line();
    } while (reply === '');
    if (reply === null) return false;
    assign(shell, 'REPLY', reply);
    assign(shell, node.name.text, items[Number(reply) - 1] ?? '');
    return true;
  });
}

/** `(( ))`, where a bad expression is a failure like any other. */
function* runArithmetic(shell: Shell, text: Bytes): Run {
  try {
    if (shell.options.has('xtrace')) yield* trace(shell, `(( ${text} ))`);
    return Number((yield* expandArithmetic(shell, text)) === 0n);
  } catch (error) {
    if (!(error instanceof ShellError) || error instanceof FatalError) throw error;
    shell.warn(`((: ${error.message}`);
    return 1;
  }
}

function runArithmeticFor(shell: Shell, { initialize, test, update, body }: ArithmeticFor): Run {
  const textOf = (node: ArithmeticExpression | undefined): Bytes => (node ? unparseArithmetic(node) : '1');
  const [condition, step] = [textOf(test), textOf(update)];
  let next = textOf(initialize);
  return loop(shell, body, function* (): Run<boolean> {
    yield* expandArithmetic(shell, next);
    next = step;
    return (yield* expandArithmetic(shell, condition)) !== 0n;
  });
}

function* runCase(shell: Shell, { word, items }: Case): Run {
  const subject = yield* expandText(shell, word);
  if (shell.options.has('xtrace')) yield* trace(shell, `case ${word.text} in`);
  let status = 0;
  let matched = false;
  for (const { pattern: patterns, body, terminator = ';;' } of items) {
    for (const pattern of patterns) matched ||= matchesPattern(shell, yield* expandPattern(shell, pattern), subject);
    if (!matched) continue;
    status = yield* runList(shell, body);
    if (terminator === ';;') break;
    matched = terminator === ';&';
  }
  return status;
}

function* runSubshell(shell: Shell, node: Subshell, isLast: boolean): Run {
  const body = (subshell: Shell): Run => runStatements(subshell, node.body.commands, true);
  if (isLast && shell.subshellDepth > 0 && shell.traps.size === 0) return yield* body(shell);
  const child = yield* forkSubshell(shell, {}, body);
  const [status = 0] = yield* waitInForeground(shell, [child], () => unparseLine(node));
  return status;
}

function* dispatch(shell: Shell, node: Compound, isLast: boolean): Run {
  switch (node.type) {
    case 'If':
      return yield* runIf(shell, node);
    case 'For':
      return yield* runFor(shell, node);
    case 'ArithmeticFor':
      return yield* runArithmeticFor(shell, node);
    case 'Select':
      return yield* runSelect(shell, node);
    case 'While':
      return yield* runWhile(shell, node);
    case 'Case':
      return yield* runCase(shell, node);
    case 'BraceGroup':
      return yield* runList(shell, node.body);
    case 'Subshell':
      return yield* runSubshell(shell, node, isLast);
    case 'TestCommand':
      return yield* runTestCommand(shell, node.expression);
    case 'ArithmeticCommand':
      return yield* runArithmetic(shell, node.body);
    case 'Function':
      shell.spend(shell.functions.size);
      shell.functions = new Map(shell.functions).set(node.name.value, { node, source: shell.source });
      return 0;
    case 'Coproc':
      shell.warn(new NotSimulated('coproc').message);
      return NOT_SIMULATED_STATUS;
  }
}

export function* runCompound(shell: Shell, node: Compound, isLast: boolean): Run {
  shell.descend();
  try {
    return yield* dispatch(shell, node, isLast);
  } finally {
    shell.ascend();
  }
}
