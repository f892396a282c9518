import type { Bytes } from '../../text/bytes.ts';
import { SECOND } from '../../text/time.ts';
import { ShellArray } from '../arrays.ts';
import { keyFor } from '../assign.ts';
import { SET_OPTION_NAMES, SET_OPTIONS } from '../options.ts';
import type { Shell } from '../shell.ts';
import { unparse } from '../unparse.ts';
import { scalarOf, type Value } from '../variables.ts';

function optionLetters({ options, interactive, inputFlag }: Shell): Bytes {
  const letters = SET_OPTION_NAMES.filter((name) => options.has(name)).map((name): string => SET_OPTIONS[name]);
  const sorted = [...letters, interactive ? 'i' : ''].sort().join('');
  return sorted.replace(/^([A-Z]*)(.*)$/, '$2$1') + inputFlag;
}

function functionNames({ callers, inputFlag }: Shell): Value {
  if (callers.length === 0) return undefined;
  return new ShellArray(false, inputFlag === '' ? [...callers, 'main'] : callers);
}

/** The parameters that are worked out each time they are read. */
const COMPUTED = new Map<string, (shell: Shell) => Value | number>([
  ['?', (shell) => shell.status],
  ['#', (shell) => shell.positional.length],
  ['$', (shell) => shell.pid],
  ['!', (shell) => shell.lastBackgroundPid],
  ['-', optionLetters],
  ['_', (shell) => shell.lastArgument],
  ['BASHPID', (shell) => shell.proc.process.pid],
  ['BASH_COMMAND', (shell) => shell.command && unparse(shell.command)],
  ['BASH_SOURCE', ({ source }) => (source.file === undefined ? undefined : new ShellArray(false, [source.file]))],
  ['BASH_SUBSHELL', (shell) => shell.subshellDepth],
  ['EPOCHREALTIME', (shell) => (shell.proc.world.now / SECOND).toFixed(3).concat('000')],
  ['EPOCHSECONDS', (shell) => Math.floor(shell.proc.world.now / SECOND)],
  ['FUNCNAME', functionNames],
  ['LINENO', (shell) => shell.line || shell.history.length],
  ['PIPESTATUS', (shell) => new ShellArray(false, shell.pipeStatus.map(String))],
  ['RANDOM', (shell) => shell.dice.between(0, 32_767)],
  ['SECONDS', (shell) => Math.floor((shell.proc.world.now - shell.startedAt) / SECOND)],
  ['SRANDOM', (shell) => shell.dice.between(0, 0xffff_ffff)],
]);

function readValue(shell: Shell, name: string): Value {
  const computed = COMPUTED.get(name);
  if (computed) {
    const value = computed(shell);
    return typeof value === 'number' ? String(value) : value;
  }
  if (!/^\d/.test(name)) return shell.variables.value(name);
  return Number(name) === 0 ? shell.scriptName : shell.positional[Number(name) - 1];
}

export const readParameter = (shell: Shell, name: string): Bytes | undefined => scalarOf(readValue(shell, name));

/** A plain variable reads as an array of one. */
export function readArray(shell: Shell, name: string): ShellArray {
  const value = readValue(shell, name);
  return value instanceof ShellArray ? value : new ShellArray(false, value === undefined ? [] : [value]);
}

export function readElement(shell: Shell, name: string, subscript: Bytes): Bytes | undefined {
  const array = readArray(shell, name);
  return array.size === 0 ? undefined : array.get(keyFor(shell, name, array, subscript));
}
