import { defineCommand } from '../../kernel/command.ts';
import { type Arguments, UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { type Bytes, trim } from '../../text/bytes.ts';
import { compileRegex, RegexError } from '../../text/regex/index.ts';
import { SECOND } from '../../text/time.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import type { Process } from '../../world/processes.ts';
import type { Figures } from '../../world/procfs/figures.ts';
import { gidOf, printable, processTable, uidOf } from './process-table.ts';
import { signalNamed, spellOutSignal, trySignal } from './signalling.ts';

const MISUSE_STATUS = 2;
const NAME_BYTES = 15;

const CRITERIA = {
  full: { flags: '-f --full', help: 'match the whole command line, not only the name' },
  exact: { flags: '-x --exact', help: 'the pattern must match all of it' },
  ignoreCase: { flags: '-i --ignore-case', help: 'match either case' },
  users: { flags: '-u --euid -U --uid', value: 'USERS', help: 'only processes of these users' },
  groups: { flags: '-G --group', value: 'GROUPS', help: 'only processes of these groups' },
  parents: { flags: '-P --parent', value: 'PIDS', help: 'only children of these' },
  processGroups: { flags: '-g --pgroup', value: 'IDS', help: 'only processes in these process groups' },
  sessions: { flags: '-s --session', value: 'IDS', help: 'only processes in these sessions' },
  terminals: { flags: '-t --terminal', value: 'TTYS', help: 'only processes on these terminals' },
  states: { flags: '-r --runstates', value: 'STATES', help: 'only processes in these states' },
  pidFile: { flags: '-F --pidfile', value: 'FILE', help: 'only the process that a file names' },
  older: { flags: '-O --older', value: 'SECONDS', help: 'only processes older than this' },
  newest: { flags: '-n --newest', help: 'only the newest match' },
  oldest: { flags: '-o --oldest', help: 'only the oldest match' },
  noAncestors: { flags: '-A --ignore-ancestors', help: 'leave out the processes that started this one' },
  count: { flags: '-c --count', help: 'print how many match' },
} as const;

const NOT_SIMULATED = '-L --logpidfile --cgroup --ns --nslist -h -V';

const misuseOf =
  (name: string) =>
  ({ message }: UsageError): Bytes =>
    `${name}: ${message}\nTry \`${name} --help' for more information.\n`;

type Criteria = Arguments<typeof CRITERIA>['options'];
type Test = (row: Figures) => boolean;

const numeric = (_proc: Proc, word: Bytes): number | undefined => (/^\d+$/.test(word) ? Number(word) : undefined);

export function byPattern(
  proc: Proc,
  pattern: Bytes,
  how: { full?: boolean; exact?: boolean; ignoreCase: boolean },
): Test {
  try {
    const source = how.exact ? `^(${pattern})$` : pattern;
    const regex = compileRegex(source, { flavour: 'extended', ignoreCase: how.ignoreCase }, (work) => proc.spend(work));
    return ({ process }) => regex.test(how.full && process.role !== 'kernel' ? process.title : process.name);
  } catch (error) {
    if (error instanceof RegexError) throw new CommandError(`regex error: ${error.message}`, MISUSE_STATUS);
    throw error;
  }
}

function pidIn(proc: Proc, path: Bytes): Bytes {
  const text = attempt(() => trim(proc.files.read(path)));
  if (text instanceof SystemError || !/^\d+$/.test(text)) throw new CommandError('pidfile not valid');
  return text;
}

function testsOf(proc: Proc, criteria: Criteria): Test[] {
  const { terminals, states, pidFile, older } = criteria;
  const tests: Test[] = [];
  const among = (list: Bytes | undefined, read: typeof numeric, fault: string, of: (row: Figures) => number): void => {
    const ids = list?.split(',').map((word) => {
      const id = read(proc, word);
      if (id === undefined) throw new CommandError(`${fault}: ${word}`, MISUSE_STATUS);
      return id;
    });
    if (ids) tests.push((row) => ids.includes(of(row)));
  };
  among(criteria.users, uidOf, 'invalid user name', ({ process }) => process.uid);
  among(criteria.groups, gidOf, 'invalid group name', ({ process }) => process.gid);
  among(criteria.parents, numeric, 'not a number', ({ process }) => process.parent);
  among(criteria.processGroups, numeric, 'invalid process group', (row) => row.group);
  among(criteria.sessions, numeric, 'invalid session id', (row) => row.session);
  among(pidFile && pidIn(proc, pidFile), numeric, 'not a number', ({ process }) => process.pid);
  if (terminals) tests.push(({ process }) => terminals.split(',').includes(process.tty ?? '?'));
  if (states) tests.push(({ state }) => states.includes(state));
  if (older) tests.push(({ process }) => proc.world.now - process.startedAt >= Number(older) * SECOND);
  return tests;
}

function findProcesses(proc: Proc, criteria: Criteria, operands: Bytes[], inverse = false): Process[] {
  const [pattern] = operands;
  const tests = testsOf(proc, criteria);
  if (operands.length > 1) throw new UsageError('only one pattern can be provided');
  if (pattern !== undefined) tests.push(byPattern(proc, pattern, criteria));
  if (tests.length === 0 && !criteria.newest && !criteria.oldest)
    throw new UsageError('no matching criteria specified');
  const spared = new Set([proc.process]);
  for (let above = proc.parent; above && criteria.noAncestors; above = above.parent) spared.add(above.process);
  const found = processTable(proc)
    .filter((row) => !spared.has(row.process) && tests.every((test) => test(row)) !== inverse)
    .map((row) => row.process);
  if (found.length === 0 && !criteria.full && pattern && pattern.length > NAME_BYTES && !/[|[]/.test(pattern)) {
    const advice = `Try \`${proc.name} -f' option to match against the complete command line.`;
    proc.warn(
      `pattern that searches for process name longer than 15 characters will result in zero matches\n${advice}`,
    );
  }
  const byAge = found.toSorted((a, b) => a.startedAt - b.startedAt);
  if (criteria.newest) return byAge.slice(-1);
  return criteria.oldest ? byAge.slice(0, 1) : found;
}

export const pgrep = defineCommand({
  name: 'pgrep',
  summary: 'find processes by name or owner',
  usage: '[OPTION]... [PATTERN]',
  options: {
    ...CRITERIA,
    names: { flags: '-l --list-name', help: 'print each name too' },
    titles: { flags: '-a --list-full', help: 'print each command line too' },
    delimiter: { flags: '-d --delimiter', value: 'TEXT', help: 'put this between the ids instead of a newline' },
    inverse: { flags: '-v --inverse', help: 'find the processes that do not match' },
  },
  describeMisuse: misuseOf('pgrep'),
  notSimulated: `-w --lightweight ${NOT_SIMULATED}`,
  usageStatus: MISUSE_STATUS,
  *run(proc, { options, operands }): Run {
    const found = findProcesses(proc, options, operands, options.inverse);
    const describe = ({ pid, name, title }: Process): Bytes =>
      options.titles || options.names ? `${pid} ${printable(options.titles ? title : name)}` : String(pid);
    proc.consulted('processes');
    if (options.count) proc.print(`${found.length}\n`);
    else if (found.length > 0) proc.print(`${found.map(describe).join(options.delimiter ?? '\n')}\n`);
    return found.length > 0 ? 0 : 1;
  },
});

export const pkill = defineCommand({
  name: 'pkill',
  summary: 'signal processes by name or owner',
  usage: '[-SIGNAL] [OPTION]... [PATTERN]',
  options: {
    ...CRITERIA,
    signal: { flags: '--signal', value: 'SIGNAL', help: 'send this instead of TERM' },
    echo: { flags: '-e --echo', help: 'name each process' },
  },
  prepare: spellOutSignal,
  describeMisuse: misuseOf('pkill'),
  notSimulated: `-q --queue ${NOT_SIMULATED}`,
  usageStatus: MISUSE_STATUS,
  *run(proc, { options, operands }): Run {
    const signal = signalNamed(options.signal);
    const found = findProcesses(proc, options, operands);
    let status = 1;
    for (const target of found) {
      const wasSent = trySignal(proc, target, signal);
      if (wasSent) status = 0;
      if (!wasSent) proc.warn(`killing pid ${target.pid} failed: Operation not permitted`);
      else if (options.echo) proc.print(`${target.name} killed (pid ${target.pid})\n`);
    }
    if (options.count) proc.print(`${found.length}\n`);
    return status;
  },
});
