import { helpText } from '../../kernel/command.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { type Bytes, joinLines, wordsOf } from '../../text/bytes.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { builtinNames, commandNames, KEYWORDS, manualFor, programNames } from '../names.ts';
import type { Shell } from '../shell.ts';
import { defineBuiltin, wholeNumber } from './builtin.ts';

const LISTING_WORK = 3000;
const NAME_WORK = 20;
const LISTING_COLUMNS = 78;

function paragraph(title: string, words: readonly Bytes[]): Bytes {
  const lines = words.join(' ').match(new RegExp(`\\S.{0,${LISTING_COLUMNS - 3}}(?= |$)`, 'g')) ?? [];
  return `${title}\n${joinLines(lines.map((line) => `  ${line}`))}`;
}

export const help = defineBuiltin({
  name: 'help',
  summary: 'list the commands that exist, or describe one',
  usage: '[-ds] [name ...]',
  options: {
    summary: { flags: '-d', help: 'print only the summary' },
    usage: { flags: '-s', help: 'print only the synopsis' },
  },
  notSimulated: '-m',
  *run(shell, { options, operands }): Run {
    const { proc } = shell;
    for (const name of operands) {
      const manual = manualFor(shell, name);
      if (!manual) throw new CommandError(`no help topics match \`${name}'.  Try \`help' or \`man -k ${name}'.`);
      if (options.summary) proc.print(`${name} - ${manual.summary}\n`);
      else proc.print(options.usage ? `${name}: ${name} ${manual.usage}\n` : helpText(manual));
    }
    if (operands.length > 0) return 0;
    shell.spend(LISTING_WORK);
    const hint = "'man NAME' or 'NAME --help' describes a command, and 'man -k WORD' searches for one.\n";
    proc.print(
      [paragraph('Shell builtins:', builtinNames(shell)), paragraph('Programs:', programNames(shell)), hint].join('\n'),
    );
    return 0;
  },
});

/** Everything in the directory that the start of a path points into. */
function pathsBeside(shell: Shell, start: Bytes): Bytes[] {
  const directory = start.slice(0, start.lastIndexOf('/') + 1);
  const names = attempt(() => shell.quietFiles.list(directory || '.'));
  if (names instanceof SystemError) return [];
  shell.spend(names.length * NAME_WORK);
  return names.map((name) => directory + name);
}

export const compgen = defineBuiltin({
  name: 'compgen',
  summary: 'list the names that start with a word',
  usage: '[-abcdefkuv] [-A action] [-W wordlist] [word]',
  options: {
    alias: { flags: '-a', help: 'aliases' },
    builtin: { flags: '-b', help: 'builtins' },
    command: { flags: '-c', help: 'commands of every kind' },
    directory: { flags: '-d', help: 'directories' },
    file: { flags: '-f', help: 'files and directories' },
    export: { flags: '-e', help: 'exported variables' },
    keyword: { flags: '-k', help: 'keywords' },
    user: { flags: '-u', help: 'users' },
    variable: { flags: '-v', help: 'variables' },
    action: { flags: '-A', value: 'KIND', help: 'a kind by name, such as function' },
    words: { flags: '-W', value: 'WORDS', help: 'these words' },
  },
  notSimulated: '-g -j -s -o -C -F -G -P -S -X',
  *run(shell, { given, operands: [start = ''] }): Run {
    const kinds = new Map<string, () => Iterable<Bytes>>([
      ['alias', () => [...shell.aliases.keys()].sort()],
      ['builtin', () => builtinNames(shell)],
      ['command', () => commandNames(shell)],
      [
        'directory',
        () => pathsBeside(shell, start).filter((path) => shell.quietFiles.peek(path)?.kind === 'directory'),
      ],
      ['file', () => pathsBeside(shell, start)],
      ['export', () => [...shell.variables.environment().keys()].sort()],
      ['function', () => [...shell.functions.keys()].sort()],
      ['keyword', () => KEYWORDS],
      ['user', () => shell.proc.accounts.users.map(({ name }) => name)],
      ['variable', () => shell.variables.names()],
    ]);
    const names = given.flatMap(({ name, value }) => {
      shell.spend(LISTING_WORK + shell.copyWork * 10);
      const list = name === 'words' ? () => wordsOf(value) : kinds.get(name === 'action' ? value : name);
      if (!list) throw new CommandError(`the action ${value} is not simulated`, 2);
      return [...list()].filter((word) => word.startsWith(start));
    });
    shell.proc.print(joinLines(names));
    return Number(names.length === 0);
  },
});

export const history = defineBuiltin({
  name: 'history',
  summary: 'list the lines that have been typed',
  usage: '[-c] [-d offset] [n]',
  options: {
    clear: { flags: '-c', help: 'forget them all' },
    drop: { flags: '-d', value: 'NUMBER', help: 'forget one' },
  },
  notSimulated: '-a -n -r -w -p -s',
  notes: '!! repeats the last line, !$ is its last word, !7 is line 7, and !ls the last line that starts with ls.',
  *run(shell, { options, operands: [count] }): Run {
    const lines = shell.history;
    shell.spend(lines.length * 4);
    if (options.clear) shell.history = [];
    else if (options.drop !== undefined) {
      const place = wholeNumber(options.drop) - 1;
      if (lines[place] === undefined) throw new CommandError(`${options.drop}: history position out of range`);
      shell.history = lines.toSpliced(place, 1);
    } else {
      const numbered = lines.map((line, index) => `${String(index + 1).padStart(5)}  ${line}`);
      shell.proc.print(
        joinLines(numbered.slice(count === undefined ? 0 : Math.max(0, lines.length - wholeNumber(count)))),
      );
    }
    return 0;
  },
});
