import type { AndOr, CommandNode, CompoundList, PipelineNode, Statement } from 'unbash';
import type { Run } from '../kernel/run.ts';
import { runCompound } from './compound.ts';
import { closeSubstitutions } from './expand/substitution.ts';
import { runPipeline, startInBackground } from './pipeline.ts';
import { Redirections } from './redirect.ts';
import type { Shell } from './shell.ts';
import { runSimple } from './simple.ts';
import { noteFailure, runPendingTraps, runTrap } from './traps.ts';

const COMMAND_WORK = 12;
/** The commands whose own failure counts for `set -e`. The others only pass on the status of what is inside them. */
const FAILING_KINDS = new Set(['Command', 'Subshell', 'TestCommand', 'ArithmeticCommand']);

/** `isLast` says that the process ends afterwards, so that a program may take it over without a fork. */
export function* runStatements(shell: Shell, statements: readonly Statement[], isLast = false): Run {
  for (const statement of statements) {
    const { command } = statement;
    if (statement.background) shell.status = yield* startInBackground(shell, command);
    else shell.status = yield* runChain(shell, command, isLast && statement === statements.at(-1));
  }
  return statements.length === 0 ? 0 : shell.status;
}

export function runList(shell: Shell, list: CompoundList): Run {
  return runStatements(shell, list.commands);
}

/** Runs something whose failure is an answer, not an error. */
export function* asCondition(shell: Shell, run: Run): Run {
  shell.conditionDepth++;
  try {
    return yield* run;
  } finally {
    shell.conditionDepth--;
  }
}

export function runChain(shell: Shell, node: PipelineNode | AndOr, isLast: boolean): Run {
  if (node.type === 'AndOr') return runAndOr(shell, node);
  return node.type === 'Pipeline' ? runPipeline(shell, node) : runCommandNode(shell, node, isLast);
}

function* runAndOr(shell: Shell, { commands, operators }: AndOr): Run {
  for (const [index, command] of commands.entries()) {
    if (index > 0 && (operators[index - 1] === '&&') !== (shell.status === 0)) continue;
    const run = runChain(shell, command, false);
    shell.status = yield* index < operators.length ? asCondition(shell, run) : run;
  }
  return shell.status;
}

function* runRedirected(shell: Shell, node: Extract<CommandNode, { type: 'Redirected' }>, isLast: boolean): Run {
  const redirections = new Redirections(shell);
  try {
    if (yield* redirections.apply(node.redirects)) return yield* runCommandNode(shell, node.command, isLast);
  } finally {
    redirections.undo();
  }
  yield* noteFailure(shell, 1);
  return 1;
}

function start(shell: Shell, node: CommandNode, isLast: boolean): Run {
  if (node.type === 'Command') return runSimple(shell, node, isLast && shell.traps.size === 0);
  return node.type === 'Redirected' ? runRedirected(shell, node, isLast) : runCompound(shell, node, isLast);
}

export function* runCommandNode(shell: Shell, node: CommandNode, isLast: boolean): Run {
  const { proc } = shell;
  const substituted = shell.substitutedDescriptors.length;
  shell.position = node.pos;
  proc.spend(COMMAND_WORK);
  if (proc.shouldPause) yield* proc.pause();
  if (node.type === 'Command' && !shell.inTrap) {
    shell.command = node;
    if (shell.traps.has('DEBUG')) yield* runTrap(shell, 'DEBUG');
  }
  try {
    shell.status = yield* start(shell, node, isLast);
  } finally {
    if (shell.substitutedDescriptors.length > substituted) closeSubstitutions(shell, substituted);
  }
  const { status } = shell;
  if (shell.pendingTraps.length > 0) yield* runPendingTraps(shell);
  if (!FAILING_KINDS.has(node.type)) return status;
  shell.pipeStatus = [status];
  shell.position = node.pos;
  if (status !== 0) yield* noteFailure(shell, status);
  return status;
}
