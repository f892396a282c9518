import { NotSimulated } from '../../../errors.ts';
import { UsageError } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { type Bytes, wordsOf } from '../../../text/bytes.ts';
import type { Figures } from '../../../world/procfs/figures.ts';
import { gidOf, uidOf } from '../process-table.ts';

type Selector = (row: Figures) => boolean;

/** A command line of ps. `flags` holds UNIX flags with their dash, BSD flags without, and long flags. */
export interface Request {
  flags: Set<string>;
  selectors: Selector[];
  formats: Bytes[];
  sortKeys: Bytes[];
  /** How many times the output was widened, and a width given outright. */
  widenings: number;
  width: number | undefined;
}

const PLAIN_FLAGS = wordsOf(`-A -e -a -d -N -f -F -l -j -H -L -T a x u l j f c h r
  --forest --no-headers --deselect`);
const OTHER_FLAGS = wordsOf(`-c -M -m -P -y -V -Z e g H L m n s S T v V X Z
  --context --headers --rows --lines --cumulative --version --info`);

const SYNONYMS = new Map(
  Object.entries({
    '-p': 'p q -q --pid --quick-pid',
    '-u': 'U -U --user --User',
    '-G': '--Group --group',
    '-s': '-g --sid',
    '-t': 't --tty',
    '-o': 'o --format',
    '-O': 'O',
    '-w': 'w',
    '--sort': 'k',
    '--cols': '--columns --width',
    '--no-headers': '--no-header --no-heading --no-headings --noheaders --noheader --noheading --noheadings',
  }).flatMap(([usual, others]) => wordsOf(others).map((other) => [other, usual] as const)),
);

/** The flags that take an argument, and what ps says when it is missing. */
const ARGUMENTS = new Map([
  ['-p', 'list of process IDs'],
  ['--ppid', 'list of process IDs'],
  ['-s', 'list of session IDs'],
  ['-u', 'list of users'],
  ['-G', 'list of real groups'],
  ['-C', 'list of command names'],
  ['-t', 'list of terminals (pty, tty...)'],
  ['-o', 'format specification'],
  ['-O', 'format or sort specification'],
  ['--sort', 'long sort specification'],
  ['--cols', 'number of columns'],
]);

function selectorFor(proc: Proc, flag: string, item: Bytes): Selector {
  if (flag === '-C') return ({ process }) => process.name === item.slice(0, 15);
  if (flag === '-t') return ({ process }) => (process.tty ?? '?') === item.replace('/dev/', '');
  if (flag === '-u' || flag === '-G') {
    const id = (flag === '-u' ? uidOf : gidOf)(proc, item);
    if (id === undefined) throw new UsageError(`${flag === '-u' ? 'user' : 'group'} name does not exist`);
    return ({ process }) => (flag === '-u' ? process.uid : process.gid) === id;
  }
  if (!/^\d+$/.test(item)) throw new UsageError('process ID list syntax error');
  if (flag === '-s') return ({ session }) => session === Number(item);
  if (flag === '-p' && Number(item) === 0) throw new UsageError('process ID out of range');
  return ({ process }) => (flag === '-p' ? process.pid : process.parent) === Number(item);
}

function takeArgument(proc: Proc, request: Request, flag: string, value: Bytes): void {
  const items = wordsOf(value.replaceAll(',', ' '));
  proc.spend(items.length * proc.host.processes.size);
  if (flag === '-o') request.formats.push(value);
  else if (flag === '-O') request.formats.push(`pid,${value},s,tname,time,args`);
  else if (flag === '--sort') request.sortKeys = items;
  else if (flag === '--cols') request.width = Number(value);
  else for (const item of items) request.selectors.push(selectorFor(proc, flag, item));
  if (items.length === 0 || Number.isNaN(request.width)) throw new UsageError('improper list');
}

/** Says whether the flag took an argument, which is `attached` or else the next word. */
function takeFlag(proc: Proc, request: Request, typed: string, attached: Bytes, rest: Bytes[]): boolean {
  const flag = SYNONYMS.get(typed) ?? typed;
  const wanted = ARGUMENTS.get(flag);
  if (!typed.startsWith('-')) request.flags.add('bsd');
  if (wanted) {
    const value = attached || rest.pop();
    if (value === undefined) throw new UsageError(`${wanted} must follow ${typed}`);
    takeArgument(proc, request, flag, value);
  } else if (flag === '-w') request.widenings++;
  else if (PLAIN_FLAGS.includes(flag)) request.flags.add(flag);
  else if (OTHER_FLAGS.includes(flag)) throw new NotSimulated(`the option ${flag}`);
  else if (flag.startsWith('--')) throw new UsageError('unknown gnu long option');
  else throw new UsageError(flag.startsWith('-') ? 'unsupported SysV option' : 'unsupported option (BSD syntax)');
  return wanted !== undefined;
}

function takeWord(proc: Proc, request: Request, word: Bytes, rest: Bytes[]): void {
  if (/^-?\d/.test(word)) {
    takeFlag(proc, request, 'p', word.replace(/^-/, ''), rest);
  } else if (word.startsWith('--')) {
    const [flag = ''] = word.split('=', 1);
    takeFlag(proc, request, flag, word.slice(flag.length + 1), rest);
  } else {
    // There is no -x, so ps reads a word such as -aux as BSD flags.
    const dash = word.startsWith('-') && !/^-[aAefuwlj]*x/.test(word) ? '-' : '';
    const letters = word.replace(/^-/, '');
    if (letters === '') throw new UsageError('garbage option');
    for (let index = 0; index < letters.length; index++) {
      if (takeFlag(proc, request, dash + letters[index], letters.slice(index + 1), rest)) return;
    }
  }
}

export function parseRequest(proc: Proc, words: readonly Bytes[]): Request {
  const request: Request = {
    flags: new Set(),
    selectors: [],
    formats: [],
    sortKeys: [],
    widenings: 0,
    width: undefined,
  };
  const rest = words.toReversed();
  for (let word = rest.pop(); word !== undefined; word = rest.pop()) takeWord(proc, request, word, rest);
  return request;
}
