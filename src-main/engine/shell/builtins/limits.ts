import { NotSimulated } from '../../errors.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { PROCESSES_PER_HOST } from '../../limits.ts';
import { type Bytes, joinLines } from '../../text/bytes.ts';
import type { Shell } from '../shell.ts';
import { defineBuiltin, wholeNumber } from './builtin.ts';

const ALL_RIGHTS = 0o777;
const CLASSES = [...'ugo'];

const lettersOf = (rights: number): string => [...'rwx'].filter((_, bit) => rights & (4 >> bit)).join('');

function maskFrom(text: Bytes, mask: number): number {
  if (/^0*[0-7]{1,3}$/.test(text)) return Number.parseInt(text, 8);
  if (/^\d/.test(text)) throw new CommandError(`${text}: octal number out of range`);
  let allowed = ~mask;
  for (const clause of text.split(',')) {
    const [, who = '', operator, letters = ''] = /^([ugoa]*)([-+=])([rwx]*)$/.exec(clause) ?? [];
    if (!operator) throw new CommandError(`\`${clause}': invalid symbolic mode operator`);
    const classes = CLASSES.reduce(
      (bits, letter) => (bits << 3) | (/^$|a/.test(who) || who.includes(letter) ? 7 : 0),
      0,
    );
    const rights = [...'rwx'].reduce((bits, letter) => (bits << 1) | Number(letters.includes(letter)), 0) * 0o111;
    if (operator === '=') allowed &= ~classes;
    allowed = operator === '-' ? allowed & ~(rights & classes) : allowed | (rights & classes);
  }
  return ~allowed & ALL_RIGHTS;
}

export const umask = defineBuiltin({
  name: 'umask',
  summary: 'show or set the rights that new files lack',
  usage: '[-p] [-S] [mode]',
  options: {
    symbolic: { flags: '-S', help: 'show the rights as letters' },
    asCommand: { flags: '-p', help: 'show it as a command' },
  },
  *run({ proc }, { options, operands: [mode] }): Run {
    const { process } = proc;
    if (mode !== undefined) process.umask = maskFrom(mode, process.umask);
    const symbolic = CLASSES.map((letter, place) => `${letter}=${lettersOf(~process.umask >> (6 - 3 * place))}`).join();
    const shown = options.symbolic ? symbolic : process.umask.toString(8).padStart(4, '0');
    if (mode === undefined || options.symbolic) proc.print(`${options.asCommand ? 'umask ' : ''}${shown}\n`);
    return 0;
  },
});

/** Each limit with its title, its unit and, where it cannot be changed here, its value. */
const RESOURCES = {
  c: ['core file size', 'blocks, ', '0'],
  d: ['data seg size', 'kbytes, ', 'unlimited'],
  f: ['file size', 'blocks, ', 'unlimited'],
  l: ['max locked memory', 'kbytes, ', '8192'],
  m: ['max memory size', 'kbytes, ', 'unlimited'],
  n: ['open files', '', undefined],
  s: ['stack size', 'kbytes, ', '8192'],
  t: ['cpu time', 'seconds, ', 'unlimited'],
  u: ['max user processes', '', String(PROCESSES_PER_HOST)],
  v: ['virtual memory', 'kbytes, ', 'unlimited'],
  x: ['file locks', '', 'unlimited'],
} as const;
const MOST_OPEN_FILES = 1_048_576;

type Resource = keyof typeof RESOURCES;

function limitOpenFiles({ proc }: Shell, text: Bytes, which: { soft: boolean; hard: boolean }): void {
  const named = new Map([
    ['hard', proc.openFilesCeiling],
    ['soft', proc.process.openFilesLimit],
    ['unlimited', Number.POSITIVE_INFINITY],
  ]);
  const limit = named.get(text) ?? wholeNumber(text, 'invalid number');
  const isRaised = limit > proc.openFilesCeiling;
  if (limit < 0 || (isRaised && which.soft && !which.hard))
    throw new CommandError('open files: cannot modify limit: Invalid argument');
  if (limit > MOST_OPEN_FILES || (isRaised && !proc.isRoot))
    throw new CommandError('open files: cannot modify limit: Operation not permitted');
  if (which.hard || !which.soft) proc.openFilesCeiling = limit;
  if (which.soft || !which.hard) proc.process.openFilesLimit = limit;
}

export const ulimit = defineBuiltin({
  name: 'ulimit',
  summary: 'show or set the limits of this shell and what it starts',
  usage: '[-SHacdflmnstuvx] [limit]',
  options: {
    soft: { flags: '-S', help: 'the soft limit' },
    hard: { flags: '-H', help: 'the hard limit' },
    all: { flags: '-a', help: 'show every limit' },
    ...Object.fromEntries(Object.entries(RESOURCES).map(([letter, [help]]) => [letter, { flags: `-${letter}`, help }])),
  },
  notSimulated: '-b -e -i -k -p -q -r -P -R -T',
  notes: 'Only the limit on open files can be changed.',
  *run(shell, { options, given, operands: [value] }): Run {
    const { proc } = shell;
    const known = Object.keys(RESOURCES) as Resource[];
    const asked = known.filter((letter) => options.all || given.some(({ name }) => String(name) === letter));
    const letters: Resource[] = asked.length > 0 ? asked : ['f'];
    if (value !== undefined) {
      const fixed = letters.find((letter) => letter !== 'n' && RESOURCES[letter][2] !== value);
      if (fixed) throw new NotSimulated(`changing the limit on ${RESOURCES[fixed][0]}`);
      if (letters.includes('n')) limitOpenFiles(shell, value, options);
      return 0;
    }
    const lines = letters.map((letter) => {
      const [title, unit, limit = String(options.hard ? proc.openFilesCeiling : proc.process.openFilesLimit)] =
        RESOURCES[letter];
      return letters.length === 1 ? limit : `${title.padEnd(20)} ${`(${unit}-${letter})`.padStart(19)} ${limit}`;
    });
    proc.print(joinLines(lines));
    return 0;
  },
});
