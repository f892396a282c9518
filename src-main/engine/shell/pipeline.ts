import type { AndOr, CommandNode, Pipeline, PipelineNode } from 'unbash';
import type { Descriptors, Proc } from '../kernel/proc.ts';
import type { Run } from '../kernel/run.ts';
import { ContentStream, pipe, type Stream } from '../kernel/streams.ts';
import { forkSubshell, pipelineStatus, waitInForeground } from './children.ts';
import { asCondition, runChain, runCommandNode } from './execute.ts';
import { Redirections } from './redirect.ts';
import type { Shell } from './shell.ts';
import { timed } from './timing.ts';
import { noteFailure, runPendingTraps } from './traps.ts';
import { unparseLine } from './unparse.ts';

const JOB_TABLE_WORK = 300;

/** Without job control, a background command must not take the script's input. */
function descriptorsFor({ proc, interactive }: Shell, background: boolean): Descriptors {
  return background && !interactive ? new Map(proc.descriptors).set(0, new ContentStream()) : proc.descriptors;
}

/** Starts the first `count` commands, each feeding the next. The caller releases `output`, if there is one. */
function* startStages(
  shell: Shell,
  { commands, operators }: Pipeline,
  count: number,
  background: boolean,
): Run<{ procs: Proc[]; output: Stream | undefined }> {
  const { proc } = shell;
  const procs: Proc[] = [];
  let output: Stream | undefined;
  for (const [index, command] of commands.slice(0, count).entries()) {
    const descriptors = new Map(descriptorsFor(shell, background));
    const input = output;
    const next = index < operators.length ? pipe() : undefined;
    if (input) descriptors.set(0, input);
    if (next) descriptors.set(1, next.writeEnd);
    if (next && operators[index] === '|&') descriptors.set(2, next.writeEnd);
    try {
      const options = { descriptors, background: background || proc.background };
      procs.push(yield* forkSubshell(shell, options, (subshell) => runCommandNode(subshell, command, true)));
    } finally {
      if (input) proc.release(input);
    }
    output = next && proc.hold(next.readEnd);
  }
  return { procs, output };
}

/** `shopt -s lastpipe`. */
function* runLastStageHere(shell: Shell, command: CommandNode, input: Stream): Run {
  const redirections = new Redirections(shell);
  redirections.point(0, input);
  shell.proc.release(input);
  try {
    return yield* asCondition(shell, runCommandNode(shell, command, false));
  } finally {
    redirections.undo();
  }
}

function* runStages(shell: Shell, node: Pipeline): Run {
  const last = node.commands.at(-1);
  if (!last) return 0;
  if (node.commands.length === 1) return yield* runCommandNode(shell, last, false);
  const keepsLast = shell.options.has('lastpipe') && !shell.interactive;
  const { procs, output } = yield* startStages(shell, node, node.commands.length - Number(keepsLast), false);
  const own = output ? [yield* runLastStageHere(shell, last, output)] : [];
  shell.pipeStatus = [...(yield* waitInForeground(shell, procs, () => unparseLine(node))), ...own];
  const status = pipelineStatus(shell, shell.pipeStatus);
  yield* runPendingTraps(shell);
  if (status !== 0) yield* noteFailure(shell, status);
  return status;
}

export function* runPipeline(shell: Shell, node: Pipeline): Run {
  shell.position = node.pos;
  const time = node.prefixes.find((prefix) => prefix.type === 'Time');
  const negations = node.prefixes.filter((prefix) => prefix.type === 'Negation').length;
  const stages = negations > 0 ? asCondition(shell, runStages(shell, node)) : runStages(shell, node);
  const status = yield* time ? timed(shell, stages, time.posix !== undefined) : stages;
  return negations % 2 === 1 ? Number(status === 0) : status;
}

function* startJob(shell: Shell, node: PipelineNode | AndOr): Run<Proc[]> {
  if (node.type === 'Pipeline' && node.prefixes.length === 0) {
    return (yield* startStages(shell, node, node.commands.length, true)).procs;
  }
  const options = { descriptors: descriptorsFor(shell, true), background: true };
  return [yield* forkSubshell(shell, options, (subshell) => runChain(subshell, node, true))];
}

export function* startInBackground(shell: Shell, node: PipelineNode | AndOr): Run {
  shell.position = node.pos;
  shell.spend(JOB_TABLE_WORK + node.end - node.pos);
  const procs = yield* startJob(shell, node);
  const job = shell.jobs.add(unparseLine(node), procs);
  shell.lastBackgroundPid = procs.at(-1)?.process.pid;
  if (shell.interactive) shell.proc.printError(`[${job.number}] ${shell.lastBackgroundPid}\n`);
  // The job gets a turn, so that it has become its program by the time that `ps` or `kill` looks for it.
  yield;
  return 0;
}
