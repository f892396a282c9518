import { CommandError, type Run } from '../../kernel/run.ts';
import { type Bytes, joinLines } from '../../text/bytes.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { EXECUTE } from '../../world/files/lookup.ts';
import { absolutePath } from '../../world/files/paths.ts';
import { abbreviated } from '../prompt.ts';
import type { Shell } from '../shell.ts';
import { defineBuiltin } from './builtin.ts';

const CHANGE_WORK = 30;

function changeDirectory(shell: Shell, path: Bytes, physical = shell.options.has('physical')): void {
  const { proc, variables, quietFiles: files } = shell;
  shell.spend(CHANGE_WORK + path.length + shell.directory.length);
  const logical = absolutePath(shell.directory, path);
  const followsText =
    !physical && files.peek(logical) !== undefined && (!/[^./]/.test(path) || files.peek(path) !== undefined);
  const found = attempt(() => files.find(followsText ? logical : path));
  if (found instanceof SystemError) throw new CommandError(`${path}: ${found.message}`);
  if (found.inode.kind !== 'directory') throw new CommandError(`${path}: Not a directory`);
  if (!files.can(found.inode, EXECUTE)) throw new CommandError(`${path}: Permission denied`);
  variables.set('OLDPWD', shell.directory);
  variables.setAttributes(variables.writable('OLDPWD'), 'x');
  proc.process.cwd = found.path;
  shell.directory = followsText ? logical : found.path;
  variables.set('PWD', shell.directory);
}

/** Where CDPATH finds a relative name, unless that is in the working directory itself. */
function onCdPath(shell: Shell, path: Bytes): Bytes | undefined {
  if (/^(\/|\.\.?(\/|$)|$)/.test(path)) return undefined;
  const base = (shell.variables.text('CDPATH') ?? '').split(':').find((directory) => {
    shell.spend(CHANGE_WORK);
    return shell.quietFiles.peek(`${directory || '.'}/${path}`)?.kind === 'directory';
  });
  return base ? `${base}/${path}` : undefined;
}

const LINK_OPTIONS = {
  logical: { flags: '-L', help: 'keep symbolic links in the path' },
  physical: { flags: '-P', help: 'resolve symbolic links' },
};

export const cd = defineBuiltin({
  name: 'cd',
  summary: 'change the working directory',
  usage: '[-L|-P] [dir]',
  options: LINK_OPTIONS,
  notSimulated: '-e -@',
  notes: 'With no directory it goes home, and with - to where it was before.',
  *run(shell, { options, operands }): Run {
    const [operand] = operands;
    if (operands.length > 1) throw new CommandError('too many arguments');
    const variable = operand === '-' ? 'OLDPWD' : 'HOME';
    const path = operand === undefined || operand === '-' ? shell.variables.text(variable) : operand;
    if (path === undefined) throw new CommandError(`${variable} not set`);
    const found = onCdPath(shell, path);
    changeDirectory(shell, found ?? (path || '.'), options.physical || (options.logical ? false : undefined));
    if (operand === '-' || found) shell.proc.print(`${shell.directory}\n`);
    return 0;
  },
});

export const pwd = defineBuiltin({
  name: 'pwd',
  summary: 'print the working directory',
  usage: '[-LP]',
  options: LINK_OPTIONS,
  *run({ proc, directory }, { options }): Run {
    proc.print(`${options.physical ? proc.process.cwd : directory}\n`);
    return 0;
  },
});

function stackOf(shell: Shell): Bytes[] {
  shell.spend(shell.directoryStack.length * 4);
  return [shell.directory, ...shell.directoryStack];
}

function showStack(shell: Shell): number {
  shell.proc.print(
    `${stackOf(shell)
      .map((path) => abbreviated(shell, path))
      .join(' ')}\n`,
  );
  return 0;
}

/** `+N` counts from the top of the stack, and `-N` from the bottom. */
function placeIn(stack: readonly Bytes[], word: Bytes): number {
  if (!/^[-+]\d+$/.test(word)) throw new CommandError(`${word}: invalid number`, 2);
  const place = word.startsWith('+') ? Number(word) : stack.length - 1 + Number(word);
  if (place < 0 || place >= stack.length) throw new CommandError(`${word}: directory stack index out of range`);
  return place;
}

function adoptStack(shell: Shell, [top = '.', ...rest]: readonly Bytes[]): number {
  changeDirectory(shell, top);
  shell.directoryStack = rest;
  return showStack(shell);
}

export const pushd = defineBuiltin({
  name: 'pushd',
  summary: 'change directory and remember the last one',
  usage: '[+N | -N | dir]',
  options: {},
  parsing: 'raw',
  *run(shell, { operands: [word] }): Run {
    const stack = stackOf(shell);
    if (word === undefined && stack.length < 2) throw new CommandError('no other directory');
    if (word === undefined) return adoptStack(shell, [...stack.slice(0, 2).reverse(), ...stack.slice(2)]);
    if (!/^[-+]/.test(word)) return adoptStack(shell, [word, ...stack]);
    const place = placeIn(stack, word);
    return adoptStack(shell, [...stack.slice(place), ...stack.slice(0, place)]);
  },
});

export const popd = defineBuiltin({
  name: 'popd',
  summary: 'go back to a directory that pushd remembered',
  usage: '[+N | -N]',
  options: {},
  parsing: 'raw',
  *run(shell, { operands: [word = '+0'] }): Run {
    const stack = stackOf(shell);
    if (stack.length < 2) throw new CommandError('directory stack empty');
    return adoptStack(shell, stack.toSpliced(placeIn(stack, word), 1));
  },
});

export const dirs = defineBuiltin({
  name: 'dirs',
  summary: 'list the directories that pushd remembered',
  usage: '[-clpv] [+N]',
  options: {
    clear: { flags: '-c', help: 'forget them all' },
    long: { flags: '-l', help: 'do not shorten the home directory to ~' },
    lines: { flags: '-p', help: 'one to a line' },
    numbered: { flags: '-v', help: 'one to a line, with its number' },
  },
  *run(shell, { options, operands: [word] }): Run {
    if (options.clear) {
      shell.directoryStack = [];
      return 0;
    }
    const all = stackOf(shell).map((path) => (options.long ? path : abbreviated(shell, path)));
    const numbered = options.numbered ? all.map((path, place) => `${String(place).padStart(2)}  ${path}`) : all;
    const shown = word === undefined ? numbered : [numbered[placeIn(all, word)] ?? ''];
    shell.proc.print(options.lines || options.numbered ? joinLines(shown) : `${shown.join(' ')}\n`);
    return 0;
  },
});
