import type { ParameterCaseOperation, ParameterOperation, ParameterReplaceOperation } from 'unbash';
import type { Run } from '../../kernel/run.ts';
import { BYTES_PER_WORK } from '../../limits.ts';
import { type Bytes, lowerCase, upperCase } from '../../text/bytes.ts';
import { GlobMatcher, type GlobOptions, matchesGlob } from '../../text/glob.ts';
import { declarationOf, flagsOf } from '../declarations.ts';
import { decodePrompt } from '../prompt.ts';
import { alwaysQuoted } from '../quoting.ts';
import type { Shell } from '../shell.ts';
import { ansiText } from './literals.ts';
import { patternOfPieces } from './pieces.ts';
import { expandPattern, expandPieces } from './words.ts';

type Edit = (text: Bytes) => Bytes;

const globOptions = ({ options, spend }: Shell): GlobOptions => ({ extended: options.has('extglob'), spend });

/** Where the shortest or longest match that reaches the end of the text starts. */
function suffixStart(matcher: GlobMatcher, length: number, longest: boolean): number | undefined {
  for (let tried = 0; tried <= length; tried++) {
    const start = longest ? tried : length - tried;
    if (matcher.endsFrom(start).at(-1) === length) return start;
  }
  return undefined;
}

function remover(shell: Shell, operator: string, pattern: Bytes): Edit {
  const longest = operator.length === 2;
  return (text) => {
    const matcher = new GlobMatcher(pattern, text, globOptions(shell));
    if (operator.startsWith('%')) return text.slice(0, suffixStart(matcher, text.length, longest));
    return text.slice(matcher.endsFrom(0).at(longest ? -1 : 0) ?? 0);
  };
}

function* replacer(shell: Shell, operation: ParameterReplaceOperation): Run<Edit> {
  const { operator } = operation;
  const pattern = yield* expandPattern(shell, operation.pattern);
  const pieces = yield* expandPieces(shell, operation.replacement);
  const template = patternOfPieces(pieces, (text) => text.replace(/[\\&]/g, '\\$&'));
  const fill = (matched: Bytes): Bytes => {
    shell.spend(2 + (template.length * (template.includes('&') ? matched.length + 1 : 1)) / BYTES_PER_WORK);
    return template.replace(/\\([\\&])|&/g, (_, escaped?: Bytes) => escaped ?? matched);
  };
  return (text) => {
    const matcher = new GlobMatcher(pattern, text, {
      ...globOptions(shell),
      ignoreCase: shell.options.has('nocasematch'),
    });
    if (operator === '/%' || operator === '/#') {
      const start = operator === '/%' ? suffixStart(matcher, text.length, true) : 0;
      const end = start === undefined ? undefined : matcher.endsFrom(start).at(-1);
      return end === undefined ? text : text.slice(0, start) + fill(text.slice(start, end)) + text.slice(end);
    }
    let result = '';
    let done = 0;
    for (let start = 0; start < text.length && (done === 0 || operator === '//'); start = Math.max(start + 1, done)) {
      const end = matcher.endsFrom(start).at(-1) ?? start;
      if (end === start) continue;
      result += text.slice(done, start) + fill(text.slice(start, end));
      done = end;
    }
    return result + text.slice(done);
  };
}

function* caseChanger(shell: Shell, { operator, operand }: ParameterCaseOperation): Run<Edit> {
  const pattern = operand ? yield* expandPattern(shell, operand) : '';
  const change = operator.startsWith('^') ? upperCase : lowerCase;
  const changeIfChosen: Edit = (char) => (matchesGlob(pattern || '?', char, globOptions(shell)) ? change(char) : char);
  return (text) => text.replace(operator.length === 2 ? /[A-Za-z]/g : /^[A-Za-z]/, changeIfChosen);
}

function transformer(shell: Shell, name: string, letter: Bytes): Edit | undefined {
  const variable = shell.variables.find(name);
  const isPlain = !variable || flagsOf(variable) === '';
  return new Map<Bytes, Edit>([
    ['Q', alwaysQuoted],
    ['E', ansiText],
    ['U', upperCase],
    ['L', lowerCase],
    ['u', (text) => upperCase(text.charAt(0)) + text.slice(1)],
    ['P', (text) => decodePrompt(shell, text, (value) => value)],
    ['a', () => (variable ? flagsOf(variable) : '')],
    ['A', (text) => (isPlain ? `${name}=${alwaysQuoted(text)}` : declarationOf(name, variable))],
  ]).get(letter);
}

/** What an operation does to each value, or nothing if there is no such operation. */
export function* editorFor(shell: Shell, name: string, operation: ParameterOperation): Run<Edit | undefined> {
  switch (operation.type) {
    case 'Remove':
      return remover(shell, operation.operator, yield* expandPattern(shell, operation.operand));
    case 'Replace':
      return yield* replacer(shell, operation);
    case 'CaseModification':
      return yield* caseChanger(shell, operation);
    case 'Transform':
      return transformer(shell, name, operation.operand.text);
    default:
      return undefined;
  }
}
