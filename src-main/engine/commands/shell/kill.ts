import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { familyOf } from '../../shell/jobs.ts';
import type { Bytes } from '../../text/bytes.ts';
import { SystemError } from '../../world/errno.ts';
import { childrenOf, type Process } from '../../world/processes.ts';
import { parseSignal, SIGNALS, type Signal, signalNumber } from '../../world/signals.ts';
import { trySignal } from '../system/signalling.ts';

/** Signal 0 only asks whether the process is there. */
export type Signalling = Signal | 0;

const SIGNALS_PER_ROW = 5;

export function signalTable(): Bytes {
  const endsRow = (number: number): boolean => number % SIGNALS_PER_ROW === 0 || number === SIGNALS.length;
  return SIGNALS.map(
    (name, index) => `${String(index + 1).padStart(2)}) SIG${name}${endsRow(index + 1) ? '\n' : '\t'}`,
  ).join('');
}

function signalNamed(word: Bytes): Signalling {
  const signal = word === '0' ? 0 : parseSignal(word);
  if (signal === undefined) throw new CommandError(`${word}: invalid signal specification`);
  return signal;
}

/** A number, which may be an exit status, becomes a name, and a name a number. */
function translate(word: Bytes): Bytes {
  if (/^\d+$/.test(word)) return `${signalNamed(Number(word) > 128 ? String(Number(word) - 128) : word) || 'EXIT'}\n`;
  const signal = signalNamed(word);
  return `${signal && signalNumber(signal)}\n`;
}

/** A negative number names a process group, which here is a process and what it has started. */
function processesFor(proc: Proc, pid: number): Process[] {
  const { host, machine, process: own } = proc;
  if (pid === -1) {
    const isReached = ({ pid: other, uid, role }: Process): boolean =>
      other !== 1 && other !== own.pid && role !== 'kernel' && (proc.isRoot || uid === own.uid);
    return [...host.processes.values()].filter(isReached);
  }
  const leader = pid === 0 ? own : host.processes.get(Math.abs(pid));
  if (!leader || pid > 0) return leader ? [leader] : [];
  const task = machine.procs.find(({ process }) => process === leader);
  return task ? familyOf([task]).map(({ process }) => process) : [leader, ...childrenOf(host, leader.pid)];
}

function signalTarget(proc: Proc, target: Bytes, signal: Signalling): Bytes | undefined {
  if (!/^-?\d{1,10}$/.test(target)) return `${target}: arguments must be process or job IDs`;
  proc.spend(50);
  const found = processesFor(proc, Number(target));
  const permitted = found.filter((process) => trySignal(proc, process, signal || null));
  if (permitted.length === 0) return `(${target}) - ${new SystemError(found.length > 0 ? 'EPERM' : 'ESRCH').message}`;
  return undefined;
}

function readCommandLine(words: readonly Bytes[]): { signal: Signalling; targets: readonly Bytes[] } {
  const [first = '', second] = words;
  const isSpelledOut = /^(-s|-n|--signal)$/.test(first);
  if (isSpelledOut && second === undefined) throw new CommandError(`${first}: option requires an argument`);
  const attached = /^(?:--signal=|-(?!-))(.+)$/.exec(first)?.[1];
  const name = isSpelledOut ? second : attached;
  const rest = words.slice(Number(isSpelledOut) + Number(name !== undefined));
  return { signal: signalNamed(name ?? 'TERM'), targets: rest.slice(Number(rest[0] === '--')) };
}

export interface Killer {
  complain(message: Bytes): void;
  /** Signals a job such as `%1`, which only a shell can. */
  signalJob?(spec: Bytes, signal: Signalling): void;
}

export function* runKill(proc: Proc, words: readonly Bytes[], { complain, signalJob }: Killer): Run {
  if (/^(-l|-L|--list|--table)$/.test(words[0] ?? '')) {
    proc.print(words.length === 1 ? signalTable() : words.slice(1).map(translate).join(''));
    return 0;
  }
  const { signal, targets } = readCommandLine(words);
  if (targets.length === 0) throw new UsageError(signalJob ? '' : 'missing operand');
  let status = 0;
  for (const target of targets) {
    const isJob = signalJob && target.startsWith('%');
    if (isJob) signalJob(target, signal);
    const failure = isJob ? undefined : signalTarget(proc, target, signal);
    if (failure) complain(failure);
    if (failure) status = 1;
  }
  yield;
  return status;
}

export const kill = defineCommand({
  name: 'kill',
  summary: 'send a signal to processes',
  usage: '[-s sigspec | -n signum | -sigspec] pid | jobspec ... or kill -l [sigspec]',
  options: {
    signal: { flags: '-s --signal', value: 'SIGNAL', help: 'send this, not TERM; -9 and -HUP are short for it' },
    list: { flags: '-l --list', help: 'list the signals, or translate between number and name' },
  },
  parsing: 'raw',
  run: (proc, { operands }): Run => runKill(proc, operands, { complain: (message) => proc.warn(message) }),
});
