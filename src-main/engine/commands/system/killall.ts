import { defineCommand } from '../../kernel/command.ts';
import { type Arguments, UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { type Bytes, lowerCase } from '../../text/bytes.ts';
import { SECOND } from '../../text/time.ts';
import { baseName } from '../../world/files/paths.ts';
import type { Process } from '../../world/processes.ts';
import type { Figures } from '../../world/procfs/figures.ts';
import { SIGNALS, signalNumber } from '../../world/signals.ts';
import { byPattern } from './pgrep.ts';
import { processTable, uidOf } from './process-table.ts';
import { signalNamed, spellOutSignal, trySignal } from './signalling.ts';

const OPTIONS = {
  signal: { flags: '-s --signal', value: 'SIGNAL', help: 'send this instead of TERM' },
  user: { flags: '-u --user', value: 'USER', help: 'only processes of this user' },
  patterns: { flags: '-r --regexp', help: 'the names are regular expressions' },
  ignoreCase: { flags: '-I --ignore-case', help: 'match either case' },
  quiet: { flags: '-q --quiet', help: 'do not complain' },
  verbose: { flags: '-v --verbose', help: 'name each process' },
  wait: { flags: '-w --wait', help: 'wait until they have ended' },
  list: { flags: '-l --list', help: 'list the signals' },
} as const;

function processesNamed(proc: Proc, options: Arguments<typeof OPTIONS>['options'], name: Bytes | undefined): Process[] {
  const uid = options.user === undefined ? undefined : uidOf(proc, options.user);
  if (options.user !== undefined && uid === undefined) throw new CommandError(`Cannot find user ${options.user}`);
  const fold = (text: Bytes): Bytes => (options.ignoreCase ? lowerCase(text) : text).slice(0, 15);
  const hasName = ({ process }: Figures): boolean => name === undefined || fold(process.name) === fold(baseName(name));
  return processTable(proc)
    .filter(options.patterns && name ? byPattern(proc, name, options) : hasName)
    .map((row) => row.process)
    .filter((process) => process !== proc.process && (uid === undefined || process.uid === uid));
}

export const killall = defineCommand({
  name: 'killall',
  summary: 'signal every process of a name',
  usage: '[-SIGNAL] [OPTION]... NAME...',
  options: OPTIONS,
  prepare: spellOutSignal,
  notSimulated:
    '-e --exact -g --process-group -y --younger-than -o --older-than -i --interactive -n --ns -Z --context -V',
  *run(proc, { options, operands }): Run {
    if (options.list) {
      proc.print(`${SIGNALS.join(' ')}\n`);
      return 0;
    }
    if (operands.length === 0 && options.user === undefined) throw new UsageError('no process name');
    const signal = signalNamed(options.signal);
    const signalled: Process[] = [];
    let status = 0;
    for (const name of operands.length > 0 ? operands : [undefined]) {
      const before = signalled.length;
      for (const target of processesNamed(proc, options, name)) {
        const label = `${target.name}(${target.pid})`;
        if (trySignal(proc, target, signal)) {
          signalled.push(target);
          if (options.verbose) proc.printError(`Killed ${label} with signal ${signal ? signalNumber(signal) : 0}\n`);
        } else if (!options.quiet) proc.printError(`${label}: Operation not permitted\n`);
      }
      if (signalled.length > before) continue;
      if (name && !options.quiet) proc.printError(`${name}: no process found\n`);
      status = 1;
    }
    yield;
    while (options.wait && signalled.some(({ pid }) => proc.host.processes.has(pid))) yield* proc.sleep(SECOND);
    return status;
  },
});
