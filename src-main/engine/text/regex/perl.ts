import { NotSimulated } from '../../errors.ts';
import { bracketed } from './brackets.ts';
import { characterEscape, perlClass } from './escapes.ts';
import { MOST_REPEATS, type RegexOptions, refuseIfTooDeep, type Scanner } from './scanner.ts';
import { ANY, NOT_NEWLINE, VERTICAL } from './sets.ts';
import { anyOf, assert, choice, type Node, RegexError, sequence, someNode, UNBOUNDED, widthOf } from './tree.ts';

const QUANTIFIER = /([*+?])|\{(\d+)(,(\d*))?\}/y;
const NO_SUCH_GROUP = 'reference to non-existent subpattern';
const FLAGS = { i: 'ignoreCase', m: 'multiline', s: 'dotAll', x: 'extended' } as const;

const MARKERS: ReadonlyMap<string, Node> = new Map([
  ['b', assert('word-edge')],
  ['B', assert('not-word-edge')],
  ['A', assert('text-start')],
  ['z', assert('text-end')],
  ['Z', assert('last-line-end')],
  ['K', { kind: 'keep' }],
  ['E', sequence([])],
]);

function withFlags(options: RegexOptions, on: string, off = ''): RegexOptions {
  const changed = { ...options };
  for (const [letter, name] of Object.entries(FLAGS)) {
    if (on.includes(letter)) changed[name] = true;
    if (off.includes(letter)) changed[name] = false;
  }
  return changed;
}

function skipComments(scanner: Scanner): void {
  const comment = scanner.options.extended ? /[ \t-\r]+|#[^\n]*|\(\?#[^)]*\)/y : /\(\?#[^)]*\)/y;
  while (scanner.match(comment));
}

function reference(scanner: Scanner, index: number | undefined): Node {
  if (!index) throw new RegexError(NO_SUCH_GROUP);
  return { kind: 'reference', index, ignoreCase: scanner.options.ignoreCase ?? false };
}

function quoted(scanner: Scanner): Node {
  const items: Node[] = [];
  while (!scanner.done && !scanner.take('\\E')) items.push(scanner.literal(scanner.next()));
  return sequence(items);
}

function escaped(scanner: Scanner): Node {
  if (scanner.done) throw new RegexError('\\ at end of pattern');
  const set = perlClass(scanner);
  if (set) return anyOf(set);
  const character = characterEscape(scanner);
  if (character) return scanner.literal(character);
  const numbered = scanner.match(/g?(\d+)|g\{(\d+)\}/y);
  if (numbered) return reference(scanner, scanner.firstGroup + Number(numbered[1] ?? numbered[2]));
  const named = scanner.match(/k[<{'](\w+)[>}']/y);
  if (named) return reference(scanner, scanner.groups.names.get(named[1] ?? ''));
  const char = scanner.next();
  if (char === 'Q') return quoted(scanner);
  if (char === 'R') return choice([sequence([scanner.literal('\r'), scanner.literal('\n')]), anyOf(VERTICAL)]);
  const marker = MARKERS.get(char);
  if (marker) return marker;
  if (/[CGXcgo]/.test(char)) throw new NotSimulated(`\\${char} in a regular expression`);
  if (/[a-z]/i.test(char)) throw new RegexError('unrecognized character follows \\');
  return scanner.literal(char);
}

function groupBody(scanner: Scanner, depth: number, options = scanner.options): Node {
  const outer = scanner.options;
  scanner.options = options;
  const body = alternatives(scanner, depth + 1);
  scanner.options = outer;
  if (!scanner.take(')')) throw new RegexError('missing closing parenthesis');
  return body;
}

function lookAround(body: Node, behind: boolean, negated: boolean): Node {
  const branches = body.kind === 'choice' ? body.items : [body];
  if (behind && branches.some((branch) => Number.isNaN(widthOf(branch)))) {
    throw new RegexError('lookbehind assertion is not fixed length');
  }
  if (someNode(body, (node) => node.kind === 'keep')) throw new RegexError('\\K is not allowed in lookarounds');
  return { kind: 'look', body, behind, negated };
}

function group(scanner: Scanner, depth: number): Node {
  const look = scanner.match(/\?(<?)([=!])/y);
  if (look) return lookAround(groupBody(scanner, depth), look[1] === '<', look[2] === '!');
  if (scanner.take('?>')) return { kind: 'atomic', body: groupBody(scanner, depth) };
  const flags = scanner.match(/\?([imsx]*)(?:-([imsx]*))?([:)])/y);
  if (flags) {
    const options = withFlags(scanner.options, flags[1] ?? '', flags[2]);
    if (flags[3] === ':') return groupBody(scanner, depth, options);
    scanner.options = options;
    return sequence([]);
  }
  const recalled = scanner.match(/\?P=(\w+)\)/y);
  if (recalled) return reference(scanner, scanner.groups.names.get(recalled[1] ?? ''));
  const name = scanner.match(/\?(?:P?<|')(\w+)[>']/y)?.[1];
  const special = name === undefined && scanner.match(/\?[R\d&(|+^UJnP]|\*[A-Z]+/y);
  if (special) throw new NotSimulated(`(${special[0]} in a regular expression`);
  if (name === undefined && scanner.sees('?')) throw new RegexError('unrecognized character after (? or (?-');
  const index = ++scanner.groups.count;
  if (name !== undefined) scanner.groups.names.set(name, index);
  return { kind: 'group', index, body: groupBody(scanner, depth) };
}

function atom(scanner: Scanner, depth: number): Node {
  if (scanner.match(QUANTIFIER)) throw new RegexError('quantifier does not follow a repeatable item');
  const { multiline, dotAll } = scanner.options;
  const char = scanner.next();
  if (char === '(') return group(scanner, depth);
  if (char === '[') return anyOf(bracketed(scanner));
  if (char === '\\') return escaped(scanner);
  if (char === '.') return anyOf(dotAll ? ANY : NOT_NEWLINE);
  if (char === '^') return assert(multiline ? 'line-start' : 'text-start');
  if (char === '$') return assert(multiline ? 'line-end' : 'last-line-end');
  return scanner.literal(char);
}

function boundsOf([, sign, low, comma, high]: RegExpExecArray): { min: number; max: number } {
  if (sign) return { min: sign === '+' ? 1 : 0, max: sign === '?' ? 1 : UNBOUNDED };
  const min = Number(low);
  const stated = high ? Number(high) : min;
  if (stated < min) throw new RegexError('numbers out of order in {} quantifier');
  if (stated > 2 * MOST_REPEATS + 1) throw new RegexError('number too big in {} quantifier');
  return { min, max: comma && !high ? UNBOUNDED : stated };
}

function repeated(scanner: Scanner, body: Node): Node {
  skipComments(scanner);
  const quantifier = scanner.match(QUANTIFIER);
  if (!quantifier) return body;
  const lazy = scanner.take('?');
  const repeat: Node = { kind: 'repeat', body, ...boundsOf(quantifier), lazy };
  return !lazy && scanner.take('+') ? { kind: 'atomic', body: repeat } : repeat;
}

function branch(scanner: Scanner, depth: number): Node {
  const items: Node[] = [];
  for (skipComments(scanner); !(scanner.done || scanner.sees('|') || scanner.sees(')')); skipComments(scanner)) {
    items.push(repeated(scanner, atom(scanner, depth)));
  }
  return sequence(items);
}

function alternatives(scanner: Scanner, depth: number): Node {
  refuseIfTooDeep(depth);
  const branches = [branch(scanner, depth)];
  while (scanner.take('|')) branches.push(branch(scanner, depth));
  return choice(branches);
}

export function parsePerl(scanner: Scanner): Node {
  const tree = alternatives(scanner, 0);
  if (!scanner.done) throw new RegexError('unmatched closing parenthesis');
  const dangles = (node: Node): boolean => node.kind === 'reference' && node.index > scanner.groups.count;
  if (someNode(tree, dangles)) throw new RegexError(NO_SUCH_GROUP);
  return tree;
}
