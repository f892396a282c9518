import type { ParameterDefaultOperation, ParameterExpansionPart, ParameterSliceOperation } from 'unbash';
import type { Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { evaluate } from '../arithmetic/evaluate.ts';
import { bind, parseReference } from '../assign.ts';
import { FatalError, ShellError } from '../flow.ts';
import type { Shell } from '../shell.ts';
import { isName } from '../variables.ts';
import { editorFor } from './edits.ts';
import { readArray, readElement, readParameter } from './lookup.ts';
import type { Piece } from './pieces.ts';
import { expandPieces, expandText } from './words.ts';

/** What a `${…}` is about: one value, which may be unset, or the many of `@` or `*`. */
interface Subject {
  name: string;
  subscript?: Bytes;
  many?: '@' | '*';
  values: readonly Bytes[];
}

const PARAMETER_NAME = /^([A-Za-z_]\w*|\d+|[-@*#?$!])$/;

const isMany = (text: Bytes | undefined): text is '@' | '*' => text === '@' || text === '*';
const badSubstitution = ({ text }: ParameterExpansionPart): ShellError => new ShellError(`${text}: bad substitution`);

function subjectFor(shell: Shell, name: string, subscript?: Bytes): Subject {
  if (isMany(name)) return { name, many: name, values: shell.positional };
  if (isMany(subscript)) return { name, many: subscript, values: readArray(shell, name).values() };
  const value = subscript === undefined ? readParameter(shell, name) : readElement(shell, name, subscript);
  return { name, subscript, values: value === undefined ? [] : [value] };
}

const labelOf = ({ name, subscript }: Subject): Bytes => (subscript === undefined ? name : `${name}[${subscript}]`);

function refuseIfUnbound(shell: Shell, subject: Subject): void {
  if (subject.values.length > 0 || subject.many || !shell.options.has('nounset')) return;
  throw new FatalError(`${isName(subject.name) ? '' : '$'}${labelOf(subject)}: unbound variable`);
}

function addValues(shell: Shell, { many, values }: Subject, quoted: boolean, pieces: Piece[]): void {
  const kind = quoted ? 'quoted' : 'loose';
  if (!many) {
    pieces.push({ kind, text: values[0] ?? '' });
    return;
  }
  const joint = many === '*' ? shell.ifs.charAt(0) : ' ';
  shell.spend(values.length * 2);
  if (quoted && many === '*') pieces.push({ kind, text: '' });
  for (const [index, text] of values.entries()) {
    if (index > 0) pieces.push({ kind: quoted && many === '*' ? 'quoted' : 'gap', text: joint });
    pieces.push({ kind, text });
  }
}

/** `$name`, without braces. */
export function addPlainParameter(shell: Shell, name: string, quoted: boolean, pieces: Piece[]): void {
  const subject = subjectFor(shell, name);
  refuseIfUnbound(shell, subject);
  addValues(shell, subject, quoted, pieces);
}

/** `${!name}`, `${!name[@]}` and `${!prefix*}`. */
function indirectSubject(
  shell: Shell,
  { parameter: name, operation }: ParameterExpansionPart,
  subscript?: Bytes,
): Subject {
  if (operation?.type === 'Names') {
    shell.spend(shell.variables.count * 4);
    return {
      name,
      many: operation.operator,
      values: shell.variables.names().filter((other) => other.startsWith(name)),
    };
  }
  if (isMany(subscript)) return { name, many: subscript, values: readArray(shell, name).keys() };
  if (shell.variables.resolve(name) !== name) return { name, values: [shell.variables.resolve(name)] };
  const [target] = subjectFor(shell, name, subscript).values;
  if (target === undefined) throw new ShellError(`${name}: invalid indirect expansion`);
  const reference = PARAMETER_NAME.test(target) ? { name: target } : parseReference(target);
  if (!reference) throw new ShellError(`${target}: invalid variable name`);
  return subjectFor(shell, reference.name, reference.subscript);
}

function* addDefault(
  shell: Shell,
  subject: Subject,
  { operator, operand }: ParameterDefaultOperation,
  quoted: boolean,
  pieces: Piece[],
): Run<void> {
  const { name, subscript, values } = subject;
  const isMissing = values.length === 0 || (operator.startsWith(':') && values.length === 1 && values[0] === '');
  if (isMissing === operator.endsWith('+')) return addValues(shell, subject, quoted, pieces);
  if (operator.endsWith('?')) {
    const usual = operator === '?' ? 'parameter not set' : 'parameter null or not set';
    throw new FatalError(`${labelOf(subject)}: ${(yield* expandText(shell, operand)) || usual}`);
  }
  if (operator.endsWith('=')) {
    if (!isName(name)) throw new ShellError(`$${name}: cannot assign in this way`);
    bind(shell, { name, subscript, value: yield* expandText(shell, operand) });
    return addValues(shell, subjectFor(shell, name, subscript), quoted, pieces);
  }
  for (const piece of yield* expandPieces(shell, operand, quoted)) {
    pieces.push(piece.kind === 'bare' ? { kind: 'loose', text: piece.text } : piece);
  }
}

function* sliced(shell: Shell, { name, many, values }: Subject, slice: ParameterSliceOperation): Run<readonly Bytes[]> {
  const offset = Number(evaluate(shell, yield* expandText(shell, slice.offset)));
  const length = slice.length
    ? Number(evaluate(shell, yield* expandText(shell, slice.length)))
    : Number.POSITIVE_INFINITY;
  const items = isMany(name) ? [shell.scriptName, ...values] : values;
  const [text = ''] = values;
  const size = many ? items.length : text.length;
  const start = offset < 0 ? size + offset : offset;
  if (start < 0 || start > size) return [];
  const end = length < 0 ? size + length : start + length;
  if (end < start || (many && length < 0)) throw new ShellError(`${length}: substring expression < 0`);
  if (!many) return [text.slice(start, end)];
  shell.spend(items.length / 4);
  if (isMany(name) || offset < 0) return items.slice(start, end);
  const keys = readArray(shell, name).keys();
  return items.filter((_, index) => !(Number(keys[index]) < offset)).slice(0, length);
}

/** `${…}` in all its forms. */
export function* addParameter(shell: Shell, part: ParameterExpansionPart, quoted: boolean, pieces: Piece[]): Run<void> {
  const { parameter, prefix, index, operation } = part;
  if (!PARAMETER_NAME.test(parameter) || operation?.type === 'Unknown') throw badSubstitution(part);
  const subscript = index && (yield* expandText(shell, index));
  if (prefix === '#' && isMany(subscript)) {
    return addValues(shell, { name: parameter, values: [String(readArray(shell, parameter).size)] }, quoted, pieces);
  }
  const subject = prefix === '!' ? indirectSubject(shell, part, subscript) : subjectFor(shell, parameter, subscript);
  if (operation?.type === 'Default') return yield* addDefault(shell, subject, operation, quoted, pieces);
  refuseIfUnbound(shell, subject);
  let { many, values } = subject;
  if (prefix === '#') {
    if (operation) throw badSubstitution(part);
    values = [String(many ? values.length : (values[0] ?? '').length)];
    many = undefined;
  } else if (operation?.type === 'Slice') values = yield* sliced(shell, subject, operation);
  else if (operation && operation.type !== 'Names') {
    const edit = yield* editorFor(shell, subject.name, operation);
    if (!edit) throw badSubstitution(part);
    values = values.map(edit);
  }
  addValues(shell, { ...subject, many, values }, quoted, pieces);
}
