import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { parseSignal, signalNumber } from '../../world/signals.ts';
import { pipelineStatus, waitInForeground } from '../children.ts';
import { familyOf, isDone, isStopped, type ShellJob, signalFamily } from '../jobs.ts';
import type { Shell } from '../shell.ts';
import { defineBuiltin, eachOperand } from './builtin.ts';

const NOT_A_CHILD = 127;

export const jobs = defineBuiltin({
  name: 'jobs',
  summary: 'list background and stopped jobs',
  usage: '[-lprs] [jobspec ...]',
  options: {
    long: { flags: '-l', help: 'show process IDs too' },
    pids: { flags: '-p', help: 'show only process IDs' },
    running: { flags: '-r', help: 'only jobs that are running' },
    stopped: { flags: '-s', help: 'only jobs that are stopped' },
  },
  notSimulated: '-n -x',
  *run(shell, { options, operands }): Run {
    const chosen = operands.length > 0 ? operands.map((spec) => shell.jobs.find(spec)) : shell.jobs.all;
    shell.spend(chosen.length * 10);
    for (const job of chosen) {
      if ((options.running && (isDone(job) || isStopped(job))) || (options.stopped && !isStopped(job))) continue;
      shell.proc.print(options.pids ? `${job.procs[0]?.process.pid}\n` : shell.jobs.describe(job, options.long));
    }
    if (!options.pids) for (const job of chosen.filter(isDone)) shell.jobs.remove(job);
    return 0;
  },
});

function controlled(shell: Shell, spec: Bytes | undefined): ShellJob {
  if (!shell.interactive) throw new CommandError('no job control');
  const job = shell.jobs.find(spec);
  if (isDone(job)) throw new CommandError('job has terminated');
  return job;
}

export const fg = defineBuiltin({
  name: 'fg',
  summary: 'bring a job to the foreground',
  usage: '[job_spec]',
  options: {},
  *run(shell, { operands: [spec] }): Run {
    const job = controlled(shell, spec);
    shell.proc.print(`${job.text}\n`);
    shell.jobs.remove(job);
    for (const proc of familyOf(job.procs)) {
      proc.background = false;
      proc.job = shell.proc.job;
    }
    signalFamily(job.procs, 'CONT');
    yield;
    return pipelineStatus(shell, yield* waitInForeground(shell, job.procs, () => job.text, job.number));
  },
});

export const bg = defineBuiltin({
  name: 'bg',
  summary: 'let a stopped job go on in the background',
  usage: '[job_spec]',
  options: {},
  *run(shell, { operands: [spec] }): Run {
    const job = controlled(shell, spec);
    if (!isStopped(job)) throw new CommandError(`job ${job.number} already in background`, 0);
    shell.proc.print(`[${job.number}]${shell.jobs.markOf(job)} ${job.text} &\n`);
    signalFamily(job.procs, 'CONT');
    yield;
    return 0;
  },
});

const jobWith = ({ jobs: table }: Shell, pid: Bytes): ShellJob | undefined =>
  table.all.find(({ procs }) => procs.some(({ process }) => String(process.pid) === pid));

export const disown = defineBuiltin({
  name: 'disown',
  summary: 'forget a job, so that it outlives the shell',
  usage: '[-h] [-ar] [jobspec ... | pid ...]',
  options: {
    all: { flags: '-a', help: 'every job' },
    running: { flags: '-r', help: 'every running job' },
    keep: { flags: '-h', help: 'keep it in the list, but spare it the hangup' },
  },
  *run(shell, { options, operands }): Run {
    const every = shell.jobs.all
      .filter((job) => !(options.running && isStopped(job)))
      .map(({ number }) => `%${number}`);
    const usual = options.all || options.running ? every : ['%+'];
    return eachOperand(shell, 'disown', operands.length > 0 ? operands : usual, (spec) => {
      const job = jobWith(shell, spec) ?? shell.jobs.find(spec);
      if (options.keep) job.spared = true;
      else shell.jobs.remove(job);
    });
  },
});

/** A trapped signal cuts the wait short, and then this gives the status for it. */
function* waitUntil(shell: Shell, isOver: () => boolean): Run<number | undefined> {
  const ready = (): boolean => isOver() || (shell.pendingTraps.length > 0 && !shell.inTrap);
  if (!ready()) yield { ready };
  const signal = isOver() ? undefined : parseSignal(shell.pendingTraps[0] ?? '');
  return signal && 128 + signalNumber(signal);
}

function childrenNamed(shell: Shell, target: Bytes): readonly Proc[] {
  if (target.startsWith('%')) return shell.jobs.find(target).procs;
  if (!/^\d+$/.test(target)) throw new CommandError(`\`${target}': not a pid or valid job spec`);
  const child = shell.jobs.children.get(Number(target));
  if (!child) throw new CommandError(`pid ${target} is not a child of this shell`, NOT_A_CHILD);
  return jobWith(shell, target)?.procs ?? [child];
}

function* waitForAny(shell: Shell, pipelines: readonly (readonly Proc[])[]): Run {
  const first = (): readonly Proc[] | undefined => pipelines.find((procs) => isDone({ procs }) || isStopped({ procs }));
  const interrupted = pipelines.length === 0 ? NOT_A_CHILD : yield* waitUntil(shell, () => first() !== undefined);
  const procs = first();
  if (interrupted || !procs) return interrupted ?? NOT_A_CHILD;
  const job = shell.jobs.all.find((listed) => listed.procs === procs);
  if (job && isDone(job) && !shell.interactive) shell.jobs.remove(job);
  return pipelineStatus(
    shell,
    procs.map((proc) => proc.status),
  );
}

export const wait = defineBuiltin({
  name: 'wait',
  summary: 'wait for background jobs',
  usage: '[-n] [id ...]',
  options: { next: { flags: '-n', help: 'wait only for the next job to end' } },
  notSimulated: '-f -p',
  *run(shell, { options, operands }): Run {
    shell.spend((1 + operands.length) * (10 + shell.jobs.children.size));
    const named = operands.map((target) => childrenNamed(shell, target));
    const pipelines = operands.length > 0 ? named : shell.jobs.own.map(({ procs }) => procs);
    if (options.next) return yield* waitForAny(shell, pipelines);
    let status = 0;
    for (const procs of pipelines) {
      status = yield* waitForAny(shell, [procs]);
      if (shell.pendingTraps.length > 0 && !shell.inTrap) return status;
    }
    return operands.length > 0 ? status : 0;
  },
});
