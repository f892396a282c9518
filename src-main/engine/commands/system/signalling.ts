import type { Proc } from '../../kernel/proc.ts';
import { CommandError } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { type Process, sendSignal } from '../../world/processes.ts';
import { parseSignal, type Signal } from '../../world/signals.ts';

/** Rewrites `-9` or `-HUP` as `--signal=…`, which the option parser can read. */
export function spellOutSignal(words: readonly Bytes[]): Bytes[] {
  const index = words.findIndex((word) => word === '-0' || (/^-./.test(word) && parseSignal(word.slice(1))));
  return words.map((word, place) => (place === index ? `--signal=${word.slice(1)}` : word));
}

/** Null is signal 0, which only asks whether a signal could be sent. */
export function signalNamed(word: Bytes = 'TERM'): Signal | null {
  const signal = word === '0' ? null : parseSignal(word);
  if (signal === undefined) throw new CommandError(`${word}: unknown signal`);
  return signal;
}

/** Says whether the caller had the right to. */
export function trySignal(proc: Proc, target: Process, signal: Signal | null): boolean {
  if (!proc.isRoot && target.uid !== proc.process.uid) return false;
  if (!signal) return true;
  sendSignal(proc.host, target.pid, signal);
  proc.changed('process', 'signalled', target.name);
  return true;
}
