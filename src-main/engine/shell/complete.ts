import type { Command } from '../kernel/command.ts';
import { Job } from '../kernel/job.ts';
import { Proc } from '../kernel/proc.ts';
import type { Completer } from '../kernel/terminal.ts';
import { type Bytes, compareBytes, wordsOf } from '../text/bytes.ts';
import { attempt, SystemError } from '../world/errno.ts';
import { EXECUTE } from '../world/files/lookup.ts';
import { baseName } from '../world/files/paths.ts';
import { BUILTINS } from './builtins/index.ts';
import { homeOf } from './expand/literals.ts';
import { commandNames } from './names.ts';
import type { Shell } from './shell.ts';

const TOKEN = /(?:[^ \t\n'"\\;&|<>()`]|\\.?|'[^']*'?|"(?:[^"\\]|\\.?)*"?)+|[;&|\n()`]+|[<>]+/gs;
const SEPARATOR = /^[;&|\n()`]/;
/** Words after which another command starts. */
const LEADS_IN =
  /^(sudo|time|nohup|nice|env|exec|command|xargs|watch|man|which|type|help|if|then|else|elif|do|while|until|!|\{|\w+=.*)$/s;
const TAKES_DIRECTORY = /^(cd|pushd|rmdir)$/;

const unquoted = (word: Bytes): Bytes =>
  word.replace(
    /\\(.?)|'([^']*)'?|"([^"]*)"?/gs,
    (_, ...[escaped, single, double]: (Bytes | undefined)[]) => escaped ?? single ?? double ?? '',
  );

/** The words of the command that the cursor is in, from its name on. */
function currentCommand(tokens: readonly Bytes[]): Bytes[] {
  const words = tokens.slice(tokens.findLastIndex((token) => SEPARATOR.test(token)) + 1);
  let start = 0;
  while (LEADS_IN.test(words[start] ?? '')) {
    const isSudo = words[start++] === 'sudo';
    while (words[start]?.startsWith('-')) start += isSudo && /^-[ug]$/.test(words[start] ?? '') ? 2 : 1;
  }
  return words.slice(start).map(unquoted);
}

function paths(shell: Shell, typed: Bytes, wanted: 'any' | 'directory' | 'program'): Bytes[] {
  const { quietFiles: files } = shell;
  const word = unquoted(typed);
  const quote = /^['"]/.exec(typed)?.[0];
  const directory = word.slice(0, word.lastIndexOf('/') + 1);
  const stem = word.slice(directory.length);
  const variable = /^\$\w+/.exec(directory)?.[0] ?? '';
  const real = directory
    .replace(/^~([\w-]*)/, (whole, user: Bytes) => homeOf(shell, user) ?? whole)
    .replace(/^\$(\w+)/, (whole, name: string) => shell.variables.text(name) ?? whole);
  const names = attempt(() => files.list(real || '.'));
  if (names instanceof SystemError) return [];
  return names.flatMap((name) => {
    if (!name.startsWith(stem) || (stem === '' && name.startsWith('.'))) return [];
    const inode = files.peek(real + name);
    const path = (directory + name).slice(variable.length);
    const shown = quote ? quote + variable + path : variable + path.replace(/[ \t!"#$&'()*;<>?[\\\]`{|}]/g, '\\$&');
    if (inode?.kind === 'directory') return [`${shown}/`];
    const suits = wanted === 'any' || (wanted === 'program' && inode !== undefined && files.can(inode, EXECUTE));
    return suits ? [`${shown}${quote ?? ''} `] : [];
  });
}

/** Asks a command through a process of its own, so that nothing is spent or recorded for the player. */
function suggestions({ proc }: Shell, command: Command, operands: readonly Bytes[]): Iterable<Bytes> | undefined {
  const { machine, host, process, world } = proc;
  const { sliceLeft } = machine;
  const heritage = { host, job: new Job(world.now), terminal: null, background: true, descriptors: new Map() };
  const words = attempt(() => {
    const offered = command.complete?.(new Proc(machine, process, null, heritage), operands);
    return offered && [...offered];
  });
  machine.sliceLeft = sliceLeft;
  return words instanceof SystemError ? [] : words;
}

function candidatesFor(shell: Shell, earlier: readonly Bytes[], typed: Bytes): Bytes[] {
  const fitting = (words: Iterable<Bytes>): Bytes[] =>
    [...words].filter((word) => word.startsWith(typed)).map((word) => `${word} `);
  if (/^[<>]/.test(earlier.at(-1) ?? '')) return paths(shell, typed, 'any');
  // A flag with no command yet belongs to the word that leads in, such as sudo.
  const leader = typed.startsWith('-') ? earlier.findLast((word) => LEADS_IN.test(word)) : undefined;
  const [name = leader, ...args] = currentCommand(earlier);
  if (name === undefined) return /[/~]|^\./.test(typed) ? paths(shell, typed, 'program') : fitting(commandNames(shell));
  const command = shell.proc.machine.commands.get(baseName(name));
  const spec = BUILTINS.get(name) ?? command;
  if (spec && typed.startsWith('-'))
    return fitting(['--help', ...Object.values(spec.options).flatMap(({ flags }) => wordsOf(flags))]);
  const offered =
    command &&
    suggestions(
      shell,
      command,
      args.filter((arg) => !arg.startsWith('-')),
    );
  return offered ? fitting(offered) : paths(shell, typed, TAKES_DIRECTORY.test(name) ? 'directory' : 'any');
}

/** Tab is not a recorded input, so this changes nothing. */
export function complete(shell: Shell, line: Bytes): ReturnType<Completer> {
  const variable = /\$(\{?)(\w*)$/.exec(line.slice(-256));
  if (variable) {
    const [whole, brace, stem = ''] = variable;
    const names = shell.variables.names().filter((name) => name.startsWith(stem));
    return {
      start: line.length - whole.length,
      candidates: names.map((name) => (brace ? `\${${name}}` : `$${name} `)),
    };
  }
  const matches = [...line.matchAll(TOKEN)];
  const last = matches.at(-1);
  const isOpen = last !== undefined && last.index + last[0].length === line.length && !/^[;&|\n()`<>]/.test(last[0]);
  const word = isOpen ? last[0] : '';
  const earlier = matches.slice(0, isOpen ? -1 : undefined).map(([token]) => token);
  const assigned = /^[\w-]+=/.exec(word)?.[0];
  const typed = word.slice(assigned?.length);
  const candidates = assigned ? paths(shell, typed, 'any') : candidatesFor(shell, earlier, typed);
  return { start: line.length - typed.length, candidates: [...new Set(candidates)].sort(compareBytes) };
}
