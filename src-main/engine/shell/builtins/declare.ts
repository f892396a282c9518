import { UsageError } from '../../kernel/options.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { ShellArray } from '../arrays.ts';
import { asArray, type Binding, bind, keyFor, parseReference } from '../assign.ts';
import { declarationOf, definitionOf, exportedName, flagsOf } from '../declarations.ts';
import { ShellError } from '../flow.ts';
import type { Call } from '../invoke.ts';
import type { Shell } from '../shell.ts';
import { type Builtin, defineBuiltin, eachOperand } from './builtin.ts';
import { listVariables } from './set.ts';

const OPERAND = /^([A-Za-z_]\w*)(?:\[(.+?)\])?(?:(\+?)=(.*))?$/s;
const ATTRIBUTES = /[^ilnrux]/g;

/** The letters that were given after `-` and after `+`. */
interface Request {
  on: string;
  off: string;
  isLocal: boolean;
}

function readRequest(
  words: readonly Bytes[],
  letters: string,
): { on: string; off: string; operands: readonly Bytes[] } {
  const count = words.findIndex((word) => !/^[-+][^-]/.test(word));
  const flags = count < 0 ? words : words.slice(0, count);
  const after = (sign: string): string =>
    flags.flatMap((word) => (word.startsWith(sign) ? word.slice(1) : [])).join('');
  const unknown = [...after('-'), ...after('+')].find((letter) => !letters.includes(letter));
  if (unknown) throw new UsageError('invalid option', `-${unknown}`);
  return {
    on: after('-'),
    off: after('+'),
    operands: words.slice(flags.length + Number(words[flags.length] === '--')),
  };
}

function declareOne(shell: Shell, operand: Bytes, compound: Binding | undefined, { on, off, isLocal }: Request): void {
  const { variables } = shell;
  const [, given, subscript, plus, text] = OPERAND.exec(operand) ?? [];
  if (given === undefined) throw new ShellError(`\`${operand}': not a valid identifier`);
  const global = on.includes('g');
  if (isLocal && !global) variables.shadow(given, 'function');
  const name = (on + off).includes('n') ? given : variables.resolve(given);
  if (text !== undefined || off.includes('r')) variables.refuseIfReadonly(name);
  const variable = variables.writable(name, global ? 'global' : 'visible');
  if (/[aA]/.test(on) && asArray(variable, on.includes('A')).associative !== on.includes('A')) {
    throw new ShellError(
      `${name}: cannot convert ${on.includes('A') ? 'indexed to associative' : 'associative to indexed'} array`,
    );
  }
  variables.setAttributes(variable, on.replace(ATTRIBUTES, '').replace('r', ''), off);
  if (on.includes('n')) variable.value = text ?? variable.value;
  else if (compound) bind(shell, { ...compound, global });
  else if (text !== undefined) bind(shell, { name, subscript, value: text, append: plus === '+', global });
  if (on.includes('r')) variables.setAttributes(variable, 'r');
}

function declareFunction(shell: Shell, name: Bytes, { on, off }: Request, isListing: boolean): boolean {
  const { variables, proc } = shell;
  const found = shell.functions.get(name);
  if (!found) return false;
  shell.spend(found.node.end - found.node.pos);
  const flags = variables.find(exportedName(name)) ? '-fx' : '-f';
  if (off.includes('x')) variables.unset(exportedName(name));
  else if (on.includes('x')) {
    const variable = variables.writable(exportedName(name), 'global');
    variable.value = definitionOf(found).slice(name.length + 1);
    variables.setAttributes(variable, 'x');
  } else if (on.includes('F')) proc.print(`${isListing ? `declare ${flags} ` : ''}${name}\n`);
  else proc.print(`${definitionOf(found)}\n`);
  return true;
}

function showVariable(shell: Shell, name: Bytes): void {
  const variable = shell.variables.find(name);
  if (!variable) throw new ShellError(`${name}: not found`);
  shell.spend(variable.value instanceof ShellArray ? variable.value.size * 10 : 1);
  shell.proc.print(`${declarationOf(name, variable)}\n`);
}

function declareAll(shell: Shell, { argv, arrays }: Call, operands: readonly Bytes[], request: Request): number {
  const { variables } = shell;
  const [calledAs = ''] = argv;
  const { on } = request;
  if (/f/i.test(on)) {
    const names = operands.length > 0 ? operands : [...shell.functions.keys()].sort();
    return Number(names.map((name) => declareFunction(shell, name, request, operands.length === 0)).includes(false));
  }
  if (operands.length > 0) {
    const act = (operand: Bytes): void =>
      on.includes('p') ? showVariable(shell, operand) : declareOne(shell, operand, arrays.get(operand), request);
    return eachOperand(shell, calledAs, operands, act);
  }
  if (on === '') listVariables(shell);
  const wanted = [...on.replace(/[pg]/g, '')];
  const isWanted = (name: string): boolean => {
    const variable = variables.find(name);
    return on !== '' && variable !== undefined && wanted.every((letter) => flagsOf(variable).includes(letter));
  };
  return eachOperand(shell, calledAs, variables.names().filter(isWanted), (name) => showVariable(shell, name));
}

const DECLARE_OPTIONS = {
  a: { flags: '-a', help: 'an indexed array' },
  A: { flags: '-A', help: 'an associative array' },
  i: { flags: '-i', help: 'a whole number: assignments are arithmetic' },
  l: { flags: '-l', help: 'kept in lower case' },
  u: { flags: '-u', help: 'kept in upper case' },
  n: { flags: '-n', help: 'a reference to another variable' },
  r: { flags: '-r', help: 'read-only' },
  x: { flags: '-x', help: 'exported' },
  g: { flags: '-g', help: 'global, even in a function' },
  p: { flags: '-p', help: 'show each variable' },
  f: { flags: '-f', help: 'show functions' },
  F: { flags: '-F', help: 'show the names of functions' },
};

function declaring(name: string, summary: string, aliases: string[]): Builtin {
  return defineBuiltin({
    name,
    aliases,
    summary,
    usage: '[-aAfFgilnprux] [name[=value] ...]',
    options: DECLARE_OPTIONS,
    notes: 'A + in place of the - takes an attribute away.',
    parsing: 'raw',
    *run(shell, { operands: words }, call): Run {
      const isLocal = shell.callers.some((caller) => caller !== 'source');
      if (name === 'local' && !isLocal) throw new CommandError('can only be used in a function');
      const { operands, ...letters } = readRequest(words, Object.keys(DECLARE_OPTIONS).join(''));
      return declareAll(shell, call, operands, { ...letters, isLocal });
    },
  });
}

export const declare = declaring('declare', 'set or show variables and their attributes', ['typeset']);
export const local = declaring('local', 'make variables that last until the function returns', []);

export const exportBuiltin = defineBuiltin({
  name: 'export',
  summary: 'pass variables on to the programs that the shell starts',
  usage: '[-fn] [name[=value] ...] or export -p',
  options: {
    functions: { flags: '-f', help: 'the names are functions' },
    stop: { flags: '-n', help: 'stop passing them on' },
    show: { flags: '-p', help: 'list what is exported, which is the default' },
  },
  *run(shell, { options, operands }, call): Run {
    const on = (options.stop ? '' : 'x') + (options.functions ? 'f' : '');
    const missing = options.functions ? operands.find((name) => !shell.functions.has(name)) : undefined;
    if (missing !== undefined) throw new CommandError(`${missing}: not a function`);
    return declareAll(shell, call, operands, { on, off: options.stop ? 'x' : '', isLocal: false });
  },
});

export const readonly = defineBuiltin({
  name: 'readonly',
  summary: 'make variables unchangeable',
  usage: '[-aA] [name[=value] ...] or readonly -p',
  options: {
    a: DECLARE_OPTIONS.a,
    A: DECLARE_OPTIONS.A,
    show: { flags: '-p', help: 'list what is read-only, which is the default' },
  },
  notSimulated: '-f',
  *run(shell, { options, operands }, call): Run {
    return declareAll(shell, call, operands, {
      on: `r${options.a ? 'a' : ''}${options.A ? 'A' : ''}`,
      off: '',
      isLocal: false,
    });
  },
});

function unsetVariable(shell: Shell, target: Bytes, follows: boolean): void {
  const { variables } = shell;
  const reference = parseReference(target);
  if (!reference) throw new ShellError(`\`${target}': not a valid identifier`);
  const name = follows ? variables.resolve(reference.name) : reference.name;
  const { subscript = '@' } = reference;
  if (variables.find(name)?.attributes.includes('r')) throw new ShellError(`${name}: cannot unset: readonly variable`);
  if (subscript === '@' || subscript === '*') variables.unset(name);
  else if (variables.find(name)) {
    const array = asArray(variables.writable(name));
    array.delete(keyFor(shell, name, array, subscript));
  }
}

export const unset = defineBuiltin({
  name: 'unset',
  summary: 'remove variables, array elements or functions',
  usage: '[-f] [-v] [-n] [name ...]',
  options: {
    functions: { flags: '-f', help: 'the names are functions' },
    variables: { flags: '-v', help: 'the names are variables' },
    references: { flags: '-n', help: 'remove a reference, not what it refers to' },
  },
  *run(shell, { options, operands }): Run {
    return eachOperand(shell, 'unset', operands, (name) => {
      const meansFunction =
        options.functions || (!options.variables && !shell.variables.find(name) && shell.functions.has(name));
      if (!meansFunction) return unsetVariable(shell, name, !options.references);
      shell.functions = new Map([...shell.functions].filter(([other]) => other !== name));
      shell.variables.unset(exportedName(name));
    });
  },
});
