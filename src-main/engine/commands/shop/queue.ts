import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import {
  type Control,
  controlOf,
  DEAD_DIRECTORY,
  ledgerOf,
  oldestJob,
  QUEUE_LIMIT,
  setControl,
  UNTIL_EMPTY,
  USUAL_DRAIN_RATE,
  waitingJobs,
} from '../../services/shop/job-queue.ts';
import { whole } from '../../services/shop/settings.ts';
import { type Bytes, joinLines } from '../../text/bytes.ts';
import { SECOND } from '../../text/time.ts';

const USUAL_DRAIN_COUNT = 200;
/** A drain stops waiting when no job has been done for this long. */
const PATIENCE_MS = 12 * SECOND;

const depthOf = (proc: Proc): number => waitingJobs(proc.files).size;

function describe(proc: Proc): Bytes {
  const { world, host, files } = proc;
  const { paused, drain } = controlOf(files);
  const oldestMs = world.now - (oldestJob(host, files)?.modifiedAt ?? world.now);
  const undrained = paused ? 'paused' : 'all that the worker asks for';
  return joinLines([
    `depth:    ${depthOf(proc)} of ${QUEUE_LIMIT}`,
    `oldest:   ${Math.round(oldestMs / SECOND)} s`,
    `delivery: ${drain ? `draining at ${drain.perSecond} a second` : undrained}`,
    `dead:     ${files.peek(DEAD_DIRECTORY)?.entries?.size ?? 0}`,
  ]);
}

function order(proc: Proc, verb: string, change: Partial<Control>): void {
  setControl(proc.files, change);
  proc.changed('setting', verb, 'the job queue');
}

function drainFor(words: readonly Bytes[]): NonNullable<Control['drain']> {
  const drain = { perSecond: USUAL_DRAIN_RATE, left: words.length === 0 ? USUAL_DRAIN_COUNT : UNTIL_EMPTY };
  for (const word of words) {
    const [, isRate, digits = ''] = /^(rate=)?(.*)$/s.exec(word) ?? [];
    const number = word === 'all' ? QUEUE_LIMIT : whole(1, isRate ? QUEUE_LIMIT : UNTIL_EMPTY).read(digits);
    if (number === undefined) throw new UsageError(`expected a count, rate=1..${QUEUE_LIMIT} or all, not "${word}"`);
    if (isRate || word === 'all') drain.perSecond = number;
    else drain.left = number;
  }
  return drain;
}

function* drain(proc: Proc, words: readonly Bytes[]): Run {
  const ledger = ledgerOf(proc.host);
  const before = ledger.done;
  order(proc, 'drained', { drain: drainFor(words) });
  let seen = { done: before, at: proc.world.now };
  while (controlOf(proc.files).drain && proc.world.now < seen.at + PATIENCE_MS) {
    yield* proc.sleep(2 * SECOND);
    if (ledger.done > seen.done) seen = { done: ledger.done, at: proc.world.now };
  }
  const summary = `${ledger.done - before} jobs done, ${depthOf(proc)} waiting`;
  if (controlOf(proc.files).drain)
    throw new CommandError(
      `${summary}; the worker has finished none for ${PATIENCE_MS / SECOND} s. The drain stays set.`,
    );
  proc.print(`${summary}\n`);
  return 0;
}

const VERBS: Readonly<Record<string, (proc: Proc) => Bytes>> = {
  status: describe,
  depth: (proc) => `${depthOf(proc)}\n`,
  dead: (proc) => joinLines(proc.files.list(DEAD_DIRECTORY)) || 'no dead letters\n',
  pause(proc) {
    order(proc, 'paused', { paused: true, drain: null });
    return `paused, with ${depthOf(proc)} jobs waiting\n`;
  },
  resume(proc) {
    order(proc, 'resumed', { paused: false, drain: null });
    return `resumed, with ${depthOf(proc)} jobs waiting\n`;
  },
};

export const queue = defineCommand({
  name: 'queue',
  image: 'shop',
  summary: "look at the worker's job queue, or control how it is delivered",
  usage: 'status | depth | dead | pause | resume | drain [COUNT] [rate=N] | drain all',
  notes: `drain hands the worker COUNT jobs (${USUAL_DRAIN_COUNT}, or all if a rate is given) at N a second (${USUAL_DRAIN_RATE}), paused or not,
and waits for them. drain all hands it everything at once. Each job is a file in /data/queue.`,
  options: {},
  complete: (_proc, operands) => (operands.length === 0 ? [...Object.keys(VERBS), 'drain'] : []),
  *run(proc, { operands: [verb = 'status', ...words] }): Run {
    proc.consulted('queue');
    if (verb === 'drain') return yield* drain(proc, words);
    const act = Object.hasOwn(VERBS, verb) ? VERBS[verb] : undefined;
    if (!act) throw new UsageError(`unknown verb "${verb}"`);
    if (words.length > 0) throw new UsageError(`${verb} takes no arguments`);
    proc.print(act(proc));
    return 0;
  },
});
