import type { Engine } from './engine.ts';
import { canRender, type Dialect, render } from './render.ts';
import { childrenOf, type Node, sequence, sizeOf, someNode, sumOf, UNBOUNDED, widthOf } from './tree.ts';

const MOST_STEPS_PER_CHAR = 256;
const STEPS_PER_WORK = 256;
const MOST_PARTS = 48;

const JAVASCRIPT: Dialect = {
  char: (code) => `\\u${code.toString(16).padStart(4, '0')}`,
  groupOpener: '(?:',
  assertions: {
    'text-start': '^',
    'text-end': '$',
    'last-line-end': '(?=\\n?$)',
    'line-start': '(?<![^\\n])',
    'line-end': '(?![^\\n])',
    'word-edge': '\\b',
    'not-word-edge': '\\B',
    'word-start': '\\b(?=\\w)',
    'word-end': '\\b(?!\\w)',
    'no-word-before': '(?<!\\w)',
    'no-word-after': '(?!\\w)',
  },
};

/** The most steps that any backtracking engine takes at one position, if what follows the node takes `after`. */
function worstSteps(node: Node, after: number): number {
  if (after > MOST_STEPS_PER_CHAR) return after;
  if (node.kind === 'choice') return sumOf(node.items, (item) => worstSteps(item, after));
  if (node.kind === 'set' || node.kind === 'assert') return 1 + after;
  if (node.kind !== 'repeat') return childrenOf(node).reduceRight((rest, child) => worstSteps(child, rest), after);
  if (node.max > MOST_STEPS_PER_CHAR) return UNBOUNDED;
  let steps = after;
  for (let count = node.max; count > 0; count--) {
    steps = 1 + worstSteps(node.body, steps) + (count > node.min ? after : 0);
  }
  return steps;
}

function isSafe(tree: Node): boolean {
  return (
    sizeOf(tree) <= 2 * MOST_STEPS_PER_CHAR && canRender(tree, JAVASCRIPT) && worstSteps(tree, 1) <= MOST_STEPS_PER_CHAR
  );
}

/** JavaScript's own engine, for a tree that cannot make it slow. It reports no groups, and takes the first match. */
export function nativeEngine(tree: Node): Engine | undefined {
  if (!isSafe(tree)) return undefined;
  const regExp = new RegExp(render(tree, JAVASCRIPT), 'g');
  const workPerChar = worstSteps(tree, 1) / STEPS_PER_WORK;
  return ({ text, from, spend }) => {
    regExp.lastIndex = from;
    const found = regExp.exec(text);
    spend(1 + ((found ? regExp.lastIndex : text.length) - from) * workPerChar);
    return found && [found.index, regExp.lastIndex];
  };
}

/** Whether the first match that JavaScript finds is sure to be the one that is wanted. */
export function firstMatchIsRight(tree: Node, longest: boolean): boolean {
  if (longest) return !Number.isNaN(widthOf(tree));
  // JavaScript and Perl disagree about a repeat of something that can be empty.
  return !someNode(tree, (node) => node.kind === 'repeat' && !(widthOf(node.body) > 0));
}

/** The parts that a match passes through in order, with groups opened and the repeats that must happen set apart. */
export function partsOf(node: Node): Node[] {
  if (node.kind === 'sequence' || node.kind === 'group') return childrenOf(node).flatMap(partsOf);
  if (node.kind !== 'repeat' || node.min === 0 || node.min === node.max || node.body.kind !== 'set') return [node];
  return [
    { ...node, max: node.min },
    { ...node, min: 0, max: node.max - node.min },
  ];
}

/** The stretches of parts that are safe for the native engine. Each occurs in every match, and the first starts it. */
export function safeStretches(tree: Node): Node[] {
  const stretches: Node[][] = [[]];
  for (const part of partsOf(tree).slice(0, MOST_PARTS)) {
    const last = stretches.at(-1) ?? [];
    if (isSafe(sequence([...last, part]))) last.push(part);
    else stretches.push([]);
  }
  return stretches.map(sequence);
}
