import { defineCommand } from '../../kernel/command.ts';
import { type Arguments, UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import type { Process } from '../../world/processes.ts';
import { portNamed } from '../network/labels.ts';
import { type Held, isSameFile, openFiles } from './lsof/open-files.ts';
import type { Test } from './lsof/selection.ts';
import { signalNamed, spellOutSignal, trySignal } from './signalling.ts';

const NAME_WIDTH = 20;
const USE_LETTERS = { rtd: 'r', cwd: 'c', txt: 'e' } as const;

const OPTIONS = {
  verbose: { flags: '-v --verbose', help: 'print a table' },
  users: { flags: '-u --user', help: "add each process's owner" },
  mount: { flags: '-m --mount', help: 'every file on the same file system' },
  space: { flags: '-n --namespace', value: 'SPACE', help: 'file, tcp or udp' },
  kill: { flags: '-k --kill', help: 'kill the processes' },
  signal: { flags: '--signal', value: 'SIGNAL', help: 'typed -SIGNAL: send this instead of KILL' },
  silent: { flags: '-s --silent', help: 'print nothing' },
} as const;

type Options = Arguments<typeof OPTIONS>['options'];

function targetOf(proc: Proc, options: Options, word: Bytes): { label: Bytes; test: Test } | undefined {
  const [, port = word, space = options.space ?? 'file'] = /^([\w-]+)\/(tcp|udp)$/.exec(word) ?? [];
  if (space === 'tcp' || space === 'udp') {
    return {
      label: `${port}/${space}`,
      test: ({ socket }) => space === 'tcp' && socket?.local.port === (portNamed(port) ?? 0),
    };
  }
  if (space !== 'file') throw new CommandError('Invalid namespace name');
  if (!proc.files.peek(word)) return undefined;
  const { inode, path } = proc.files.find(word);
  return { label: path, test: (held) => (options.mount ? held.inode?.mount === inode.mount : isSameFile(held, inode)) };
}

function accessOf(uses: readonly Held[]): string {
  const letters = Object.entries(USE_LETTERS).map(([use, letter]) =>
    uses.some((held) => held.use === use) ? letter : '.',
  );
  const opened = uses.filter(({ use }) => typeof use === 'number');
  const opening = opened.some(({ access }) => access !== 'r') ? 'F' : 'f';
  return `${opened.length > 0 ? opening : '.'}${letters.join('')}.`;
}

/** Only the ids go to standard output, so that `kill $(fuser FILE)` works. */
function report(proc: Proc, options: Options, label: Bytes, holders: Map<Process, Held[]>): void {
  let margin = `${label}:`.padEnd(NAME_WIDTH);
  for (const [{ pid, uid, name }, uses] of holders) {
    const user = proc.accounts.userName(uid);
    const access = accessOf(uses);
    proc.printError(options.verbose ? `${margin} ${user.padEnd(8)} ` : margin);
    proc.print(` ${String(pid).padStart(5)}`);
    if (options.verbose) proc.printError(` ${access} ${name}\n`);
    else proc.printError(access.replace(/[.fF]/g, '') + (options.users ? `(${user})` : ''));
    margin = options.verbose ? ' '.repeat(NAME_WIDTH) : '';
  }
  if (!options.verbose) proc.printError('\n');
}

export const fuser = defineCommand({
  name: 'fuser',
  summary: 'find the processes that use a file or a port',
  usage: '[-vusm] [-k [-SIGNAL]] [-n SPACE] FILE | PORT/tcp...',
  notes: 'Without root, only your own processes are seen.',
  options: OPTIONS,
  prepare: spellOutSignal,
  notSimulated:
    '-a --all -i --interactive -I --inode -l --list-signals -M --ismountpoint -w --writeonly -V -4 --ipv4 -6 --ipv6',
  *run(proc, { options, operands }): Run {
    if (operands.length === 0) throw new UsageError('No process specification given');
    const signal = signalNamed(options.signal ?? 'KILL');
    const found = new Set<Process>();
    for (const word of operands) {
      const target = targetOf(proc, options, word);
      if (!target) proc.printError(`Specified filename ${word} does not exist.\n`);
      const holders = new Map<Process, Held[]>();
      for (const held of target ? openFiles(proc).filter(target.test) : []) {
        if (held.process !== proc.process) holders.set(held.process, [...(holders.get(held.process) ?? []), held]);
      }
      if (!target || holders.size === 0) continue;
      if (options.verbose && found.size === 0)
        proc.printError(`${' '.repeat(NAME_WIDTH)} USER        PID ACCESS COMMAND\n`);
      if (!options.silent) report(proc, options, target.label, holders);
      for (const process of holders.keys()) found.add(process);
    }
    for (const process of options.kill ? found : []) trySignal(proc, process, signal);
    return found.size > 0 ? 0 : 1;
  },
});
