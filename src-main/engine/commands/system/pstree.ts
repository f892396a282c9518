import { defineCommand } from '../../kernel/command.ts';
import { type Arguments, UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Run } from '../../kernel/run.ts';
import { BYTES_PER_WORK } from '../../limits.ts';
import { type Bytes, compareBytes, joinLines } from '../../text/bytes.ts';
import { childrenOf, type Process } from '../../world/processes.ts';
import { printable, processTable } from './process-table.ts';

const OPTIONS = {
  pids: { flags: '-p --show-pids', help: 'show process ids' },
  args: { flags: '-a --arguments', help: 'show command lines' },
  users: { flags: '-u --uid-changes', help: 'show where the user changes' },
  parents: { flags: '-s --show-parents', help: 'show the ancestors of the process too' },
  numeric: { flags: '-n --numeric-sort', help: 'sort by id instead of name' },
  apart: { flags: '-c --compact-not', help: 'do not merge identical branches' },
  long: { flags: '-l --long', help: 'do not cut lines at the edge of the screen' },
  usual: { flags: '-A --ascii -T --hide-threads', help: 'what is always done here' },
} as const;

type Options = Arguments<typeof OPTIONS>['options'];

function labelOf(proc: Proc, options: Options, { name, title, pid, uid, parent }: Process): Bytes {
  const changesUser = options.users && uid !== (proc.host.processes.get(parent)?.uid ?? 0);
  const notes = [options.pids ? pid : [], changesUser ? proc.accounts.userName(uid) : []].flat();
  if (options.args) return printable([name, ...notes].join(',') + title.replace(/^\S*(: .*)?/s, ''));
  return printable(notes.length > 0 ? `${name}(${notes.join(',')})` : name);
}

/** Identical branches become one, such as `4*[nginx]`. */
function merged(branches: readonly Bytes[][]): Bytes[][] {
  return [...Map.groupBy(branches, (lines) => lines.join('\n')).values()].map(([lines = [], ...copies]) => {
    if (copies.length === 0) return lines;
    const opening = `${copies.length + 1}*[`;
    const indented = lines.map((line, index) => (index === 0 ? opening : ' '.repeat(opening.length)) + line);
    return indented.with(-1, `${indented.at(-1)}]`);
  });
}

function hangBelow(label: Bytes, branches: readonly Bytes[][]): Bytes[] {
  const lines = branches.flatMap((branch, index) => {
    const [joint, trunk] = index === branches.length - 1 ? ['  `-', '    '] : ['  |-', '  | '];
    return branch.map((line, row) => (row === 0 ? joint : trunk) + line);
  });
  return [label, ...lines];
}

function hangBeside(label: Bytes, branches: readonly Bytes[][]): Bytes[] {
  const margin = ' '.repeat(label.length);
  const lines = branches.flatMap((branch, index) => {
    const isLast = index === branches.length - 1;
    const [opening, joint, trunk] = isLast ? ['---', ' `-', '   '] : ['-+-', ' |-', ' | '];
    const first = index === 0 ? label + opening : margin + joint;
    return branch.map((line, row) => (row === 0 ? first : margin + trunk) + line);
  });
  return lines.length > 0 ? lines : [label];
}

function attach(proc: Proc, options: Options, process: Process, branches: readonly Bytes[][]): Bytes[] {
  const lines = (options.args ? hangBelow : hangBeside)(labelOf(proc, options, process), branches);
  proc.spend(proc.host.processes.size + lines.reduce((sum, line) => sum + line.length / BYTES_PER_WORK, 0));
  return lines;
}

function treeOf(proc: Proc, options: Options, process: Process): Bytes[] {
  const children = childrenOf(proc.host, process.pid);
  children.sort((a, b) => (options.numeric ? 0 : compareBytes(a.name, b.name)) || a.pid - b.pid);
  const branches = children.map((child) => treeOf(proc, options, child));
  return attach(proc, options, process, options.apart || options.args ? branches : merged(branches));
}

function withAncestors(proc: Proc, options: Options, process: Process, lines: Bytes[]): Bytes[] {
  const parent = options.parents && proc.host.processes.get(process.parent);
  return parent ? withAncestors(proc, options, parent, attach(proc, options, parent, [lines])) : lines;
}

export const pstree = defineCommand({
  name: 'pstree',
  summary: 'draw the tree of processes',
  usage: '[OPTION]... [PID | USER]',
  options: OPTIONS,
  notSimulated: `-C --color -g --show-pgids -G --vt100 -h --highlight-all -H --highlight-pid -N --ns-sort -S --ns-changes
    -t --thread-names -U --unicode -V -Z --security-context`,
  *run(proc, { options, operands }): Run {
    const [word = '1'] = operands;
    const user = proc.accounts.user(word);
    if (operands.length > 1) throw new UsageError(`extra operand '${operands[1]}'`);
    if (!user && !/^\d+$/.test(word)) {
      proc.printError(`No such user name: ${word}\n`);
      return 1;
    }
    const isRoot = ({ pid, uid, parent }: Process): boolean =>
      user ? uid === user.uid && proc.host.processes.get(parent)?.uid !== uid : pid === Number(word);
    const roots = processTable(proc).flatMap(({ process }) => (isRoot(process) ? process : []));
    const trees = roots.map((root) => withAncestors(proc, options, root, treeOf(proc, options, root)));
    const width = options.long ? undefined : proc.screen?.columns;
    proc.consulted('processes');
    proc.print(trees.map((lines) => joinLines(lines.map((line) => line.slice(0, width)))).join('\n'));
    if (user && roots.length === 0) proc.printError('No processes found.\n');
    return roots.length > 0 ? 0 : 1;
  },
});
