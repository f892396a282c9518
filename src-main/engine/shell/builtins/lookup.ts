import { executablesNamed } from '../../commands/shell/which.ts';
import type { Run } from '../../kernel/run.ts';
import { CommandError } from '../../kernel/run.ts';
import { type Bytes, joinLines } from '../../text/bytes.ts';
import { SYSTEM_PATH } from '../../world/accounts.ts';
import { definitionOf } from '../declarations.ts';
import { ShellError } from '../flow.ts';
import { invokeCommand, isBuiltin } from '../invoke.ts';
import { KEYWORDS } from '../names.ts';
import { singleQuoted } from '../quoting.ts';
import type { Shell } from '../shell.ts';
import { defineBuiltin, eachOperand } from './builtin.ts';

interface Meaning {
  kind: 'alias' | 'keyword' | 'function' | 'builtin' | 'file';
  /** What `command -v` prints, and what follows "is" for `type`. */
  brief: Bytes;
  description: Bytes;
}

const aliasLine = (name: Bytes, value: Bytes): Bytes => `alias ${name}=${singleQuoted(value)}`;

/** All that a name could mean as a command, in the order that the shell tries them. */
function meaningsOf(shell: Shell, name: Bytes): Meaning[] {
  shell.spend(100);
  const value = shell.options.has('expand_aliases') ? shell.aliases.get(name) : undefined;
  const definition = shell.functions.get(name);
  const meanings: Meaning[] = [];
  if (value !== undefined)
    meanings.push({ kind: 'alias', brief: aliasLine(name, value), description: `aliased to \`${value}'` });
  if (KEYWORDS.includes(name)) meanings.push({ kind: 'keyword', brief: name, description: 'a shell keyword' });
  if (definition)
    meanings.push({ kind: 'function', brief: name, description: `a function\n${definitionOf(definition)}` });
  if (isBuiltin(shell, name)) meanings.push({ kind: 'builtin', brief: name, description: 'a shell builtin' });
  for (const path of executablesNamed(shell.quietFiles, name, shell.variables.text('PATH'))) {
    meanings.push({ kind: 'file', brief: path, description: path });
  }
  return meanings;
}

export const type = defineBuiltin({
  name: 'type',
  summary: 'say what a command name stands for',
  usage: '[-afptP] name [name ...]',
  options: {
    all: { flags: '-a', help: 'show every meaning' },
    kind: { flags: '-t', help: 'print one word: alias, keyword, function, builtin or file' },
    path: { flags: '-p', help: 'print the path, if it is a file' },
    forcePath: { flags: '-P', help: 'look only for a file' },
    noFunctions: { flags: '-f', help: 'pass over functions' },
  },
  *run(shell, { options, operands }): Run {
    const wantsPath = options.path || options.forcePath;
    const counts = ({ kind }: Meaning): boolean =>
      options.forcePath ? kind === 'file' : !(options.noFunctions && kind === 'function');
    let status = 0;
    for (const name of operands) {
      const meanings = meaningsOf(shell, name)
        .filter(counts)
        .slice(0, options.all ? undefined : 1);
      const lines = meanings.flatMap(({ kind, brief, description }) => {
        if (wantsPath) return kind === 'file' ? brief : [];
        return options.kind ? kind : `${name} is ${description}`;
      });
      shell.proc.print(joinLines(lines));
      if (meanings.length > 0) continue;
      if (!options.kind && !wantsPath) shell.warn(`type: ${name}: not found`);
      status = 1;
    }
    return status;
  },
});

export const command = defineBuiltin({
  name: 'command',
  summary: 'run a command, passing over functions and aliases, or say what it is',
  usage: '[-pVv] command [arg ...]',
  options: {
    brief: { flags: '-v', help: 'print its path or name' },
    verbose: { flags: '-V', help: 'describe it' },
    usualPath: { flags: '-p', help: 'search the usual PATH' },
  },
  *run(shell, { options, operands }, call): Run {
    const { variables } = shell;
    if (operands.length === 0) return 0;
    shell.descend();
    variables.enterScope(false);
    try {
      if (options.usualPath) {
        variables.shadow('PATH', 'scope');
        variables.set('PATH', SYSTEM_PATH);
      }
      if (!options.brief && !options.verbose) return yield* invokeCommand(shell, { ...call, argv: operands });
      const found = operands.filter((name) => {
        const [meaning] = meaningsOf(shell, name);
        if (meaning) shell.proc.print(`${options.verbose ? `${name} is ${meaning.description}` : meaning.brief}\n`);
        else if (options.verbose) shell.warn(`command: ${name}: not found`);
        return meaning;
      });
      return Number(found.length === 0);
    } finally {
      variables.leaveScope();
      shell.ascend();
    }
  },
});

export const builtin = defineBuiltin({
  name: 'builtin',
  summary: 'run a builtin, passing over functions',
  usage: '[shell-builtin [arg ...]]',
  options: {},
  *run(shell, { operands }, call): Run {
    const argv = operands.slice(operands.findIndex((word) => word !== 'builtin'));
    const [name] = argv;
    if (name === undefined) return 0;
    if (!isBuiltin(shell, name)) throw new CommandError(`${name}: not a shell builtin`);
    return yield* invokeCommand(shell, { ...call, argv });
  },
});

export const hash = defineBuiltin({
  name: 'hash',
  summary: 'check that programs can be found',
  usage: '[-r] [-t] [name ...]',
  options: {
    forget: { flags: '-r', help: 'forget where programs are' },
    show: { flags: '-t', help: 'print each path' },
  },
  notSimulated: '-d -l -p',
  notes: 'This shell searches the PATH every time, so it has nothing to forget.',
  *run(shell, { options, operands }): Run {
    if (operands.length === 0 && !options.forget) shell.proc.print('hash: hash table empty\n');
    return eachOperand(shell, 'hash', operands, (name) => {
      const meaning = meaningsOf(shell, name).at(0);
      if (!meaning) throw new ShellError(`${name}: not found`);
      if (options.show) shell.proc.print(`${meaning.brief}\n`);
    });
  },
});

export const alias = defineBuiltin({
  name: 'alias',
  summary: 'define or show aliases',
  usage: '[-p] [name[=value] ... ]',
  options: { all: { flags: '-p', help: 'show them all' } },
  *run(shell, { options, operands }): Run {
    const listed = options.all || operands.length === 0 ? [...shell.aliases.keys()].sort() : [];
    return eachOperand(shell, 'alias', [...listed, ...operands], (operand) => {
      const [, name = operand, value] = /^([^=]+)=(.*)$/s.exec(operand) ?? [];
      const known = shell.aliases.get(name);
      if (value !== undefined) {
        if (/[ \t\n/$`'"\\|&;()<>]/.test(name)) throw new ShellError(`\`${name}': invalid alias name`);
        shell.spend(shell.aliases.size);
        shell.aliases = new Map(shell.aliases).set(name, value);
      } else if (known === undefined) throw new ShellError(`${name}: not found`);
      else shell.proc.print(`${aliasLine(name, known)}\n`);
    });
  },
});

export const unalias = defineBuiltin({
  name: 'unalias',
  summary: 'remove aliases',
  usage: '[-a] name [name ...]',
  options: { all: { flags: '-a', help: 'remove them all' } },
  *run(shell, { options, operands }): Run {
    shell.spend(shell.aliases.size);
    const aliases = new Map(options.all ? [] : shell.aliases);
    shell.aliases = aliases;
    return eachOperand(shell, 'unalias', operands, (name) => {
      if (!aliases.delete(name)) throw new ShellError(`${name}: not found`);
    });
  },
});
