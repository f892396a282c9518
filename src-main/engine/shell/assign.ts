import type { Assignment, Word } from 'unbash';
import type { Run } from '../kernel/run.ts';
import { BYTES_PER_WORK } from '../limits.ts';
import { type Bytes, lowerCase, upperCase } from '../text/bytes.ts';
import { SECOND } from '../text/time.ts';
import { Dice } from '../world/chance.ts';
import { refuseIfTooBig } from '../world/files/content.ts';
import { evaluate } from './arithmetic/evaluate.ts';
import { ShellArray } from './arrays.ts';
import { expandAssigned, expandText, expandWords, wordOf } from './expand/words.ts';
import { ShellError } from './flow.ts';
import { quotedIfNeeded } from './quoting.ts';
import type { Shell } from './shell.ts';
import { scalarOf, type Variable } from './variables.ts';

const ASSIGN_WORK = 4;
const KEYED_ELEMENT = /^\[(.*?)\](\+?)=(.*)$/s;

export interface Element {
  subscript?: Bytes;
  value: Bytes;
  append?: boolean;
}

/** An assignment whose words have been expanded. */
export interface Binding {
  name: string;
  subscript?: Bytes;
  value: Bytes | Element[];
  append?: boolean;
  /** `declare -g`. */
  global?: boolean;
}

/** Splits `name` or `name[subscript]`. */
export function parseReference(text: Bytes): { name: string; subscript?: Bytes } | undefined {
  const [, name, subscript] = /^([A-Za-z_]\w*)(?:\[(.+)\])?$/s.exec(text) ?? [];
  return name === undefined ? undefined : { name, subscript };
}

/** The key that a subscript stands for. An index below zero counts from the end. */
export function keyFor(shell: Shell, name: string, array: Variable['value'], subscript: Bytes): Bytes {
  if (array instanceof ShellArray && array.associative) return subscript;
  const index = Number(evaluate(shell, subscript));
  const length = array instanceof ShellArray ? array.nextIndex : 1;
  if (index < -length) throw new ShellError(`${name}[${subscript}]: bad array subscript`);
  return String(index < 0 ? index + length : index);
}

function converted(shell: Shell, { attributes }: Variable, text: Bytes, appendedTo: Bytes | undefined): Bytes {
  if (attributes.includes('i'))
    return String(BigInt.asIntN(64, evaluate(shell, appendedTo ?? '') + evaluate(shell, text)));
  const whole = (appendedTo ?? '') + text;
  shell.spend(ASSIGN_WORK + text.length / BYTES_PER_WORK);
  refuseIfTooBig(whole.length);
  if (attributes.includes('u')) return upperCase(whole);
  return attributes.includes('l') ? lowerCase(whole) : whole;
}

export function asArray(variable: Variable, associative = false): ShellArray {
  const { value } = variable;
  if (value instanceof ShellArray) return value;
  variable.value = new ShellArray(associative, value === undefined ? [] : [value]);
  return variable.value;
}

function storeElement(shell: Shell, name: string, variable: Variable, { subscript, value, append }: Element): Bytes {
  const array = asArray(variable);
  const key = keyFor(shell, name, array, subscript ?? '0');
  array.set(key, converted(shell, variable, value, append ? array.get(key) : undefined));
  return key;
}

function storeElements(
  shell: Shell,
  { name, append }: Binding,
  variable: Variable,
  elements: readonly Element[],
): void {
  if (!append) variable.value = new ShellArray(asArray(variable).associative);
  const array = asArray(variable);
  if (array.associative && elements[0]?.subscript === undefined) {
    for (let at = 0; at < elements.length; at += 2) {
      storeElement(shell, name, variable, { subscript: elements[at]?.value, value: elements[at + 1]?.value ?? '' });
    }
    return;
  }
  let next = array.nextIndex;
  for (const element of elements) {
    if (element.subscript !== undefined) next = Number(storeElement(shell, name, variable, element)) + 1;
    else array.set(String(next++), converted(shell, variable, element.value, undefined));
  }
}

export function bind(shell: Shell, binding: Binding): void {
  const { variables } = shell;
  const { subscript, value, append } = binding;
  const name = variables.resolve(binding.name);
  variables.refuseIfReadonly(name);
  const variable = variables.writable(name, binding.global ? 'global' : 'visible');
  if (typeof value !== 'string') storeElements(shell, binding, variable, value);
  else if (subscript !== undefined || variable.value instanceof ShellArray) {
    storeElement(shell, name, variable, { subscript, value, append });
  } else variable.value = converted(shell, variable, value, append ? scalarOf(variable.value) : undefined);
  if (shell.options.has('allexport')) variables.setAttributes(variable, 'x');
  if (name === 'OPTIND') shell.optionOffset = 1;
  if (name === 'RANDOM') shell.dice = new Dice(Number(value) || 0, 'RANDOM');
  if (name === 'SECONDS') shell.startedAt = shell.proc.world.now - (Number(value) || 0) * SECOND;
}

export function assign(shell: Shell, name: string, value: Bytes | readonly Bytes[]): void {
  bind(shell, { name, value: typeof value === 'string' ? value : value.map((item) => ({ value: item })) });
}

/** Assigns to a name that a builtin was given, which may be an array element. */
export function assignTo(shell: Shell, target: Bytes, value: Bytes): void {
  const reference = parseReference(target);
  if (!reference) throw new ShellError(`\`${target}': not a valid identifier`);
  bind(shell, { ...reference, value });
}

function* expandElements(shell: Shell, words: readonly Word[]): Run<Element[]> {
  const elements: Element[] = [];
  for (const word of words) {
    const [, key, plus, text = ''] = KEYED_ELEMENT.exec(word.text) ?? [];
    if (key === undefined) {
      for (const value of yield* expandWords(shell, [word])) elements.push({ value });
      continue;
    }
    const subscript = yield* expandText(shell, wordOf(shell, key));
    elements.push({ subscript, value: yield* expandAssigned(shell, wordOf(shell, text)), append: plus === '+' });
  }
  return elements;
}

export function* expandAssignment(shell: Shell, { name, index, value, append }: Assignment): Run<Binding> {
  const subscript = index && (yield* expandText(shell, index));
  if (value.type === 'Word') return { name, subscript, append, value: yield* expandAssigned(shell, value) };
  return { name, subscript, append, value: yield* expandElements(shell, value.elements) };
}

/** An assignment as `set -x` shows it. */
export function describeBinding({ name, subscript, value, append }: Binding): Bytes {
  const start = `${name}${subscript === undefined ? '' : `[${subscript}]`}${append ? '+=' : '='}`;
  if (typeof value === 'string') return start + (value === '' ? '' : quotedIfNeeded(value));
  return `${start}(${value.map((element) => quotedIfNeeded(element.value)).join(' ')})`;
}
