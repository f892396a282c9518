import type { CharSet } from './sets.ts';

/** The pattern is malformed. The message is the one that GNU's or PCRE's library gives. */
export class RegexError extends Error {}

export type Assertion =
  | 'text-start'
  | 'text-end'
  | 'last-line-end'
  | 'line-start'
  | 'line-end'
  | 'word-edge'
  | 'not-word-edge'
  | 'word-start'
  | 'word-end'
  | 'no-word-before'
  | 'no-word-after';

export interface Repeat {
  kind: 'repeat';
  body: Node;
  min: number;
  max: number;
  lazy: boolean;
}

/** Every flavour is parsed to this one tree, with its flags already applied. */
export type Node =
  | { kind: 'set'; set: CharSet }
  | { kind: 'sequence'; items: Node[] }
  | { kind: 'choice'; items: Node[] }
  | Repeat
  | { kind: 'group'; body: Node; index: number }
  | { kind: 'assert'; assertion: Assertion }
  | { kind: 'reference'; index: number; ignoreCase: boolean }
  | { kind: 'look'; body: Node; behind: boolean; negated: boolean }
  | { kind: 'atomic'; body: Node }
  | { kind: 'keep' };

export const UNBOUNDED = Number.POSITIVE_INFINITY;

export const anyOf = (set: CharSet): Node => ({ kind: 'set', set });
export const assert = (assertion: Assertion): Node => ({ kind: 'assert', assertion });

export function sequence(parts: Node[]): Node {
  const items = parts.flatMap((part) => (part.kind === 'sequence' ? part.items : [part]));
  return items.length === 1 && items[0] ? items[0] : { kind: 'sequence', items };
}

export const choice = (items: Node[]): Node => (items.length === 1 && items[0] ? items[0] : { kind: 'choice', items });

export function childrenOf(node: Node): Node[] {
  if ('items' in node) return node.items;
  return 'body' in node ? [node.body] : [];
}

export const someNode = (node: Node, holds: (node: Node) => boolean): boolean =>
  holds(node) || childrenOf(node).some((child) => someNode(child, holds));

export const sumOf = (nodes: Node[], measure: (node: Node) => number): number =>
  nodes.reduce((sum, node) => sum + measure(node), 0);

/** How many characters every match of a node has, or NaN if that varies. */
export function widthOf(node: Node): number {
  switch (node.kind) {
    case 'set':
      return 1;
    case 'reference':
      return Number.NaN;
    case 'look':
      return 0;
    case 'repeat':
      return node.min === node.max ? node.min * widthOf(node.body) : Number.NaN;
    case 'choice':
      return node.items.map(widthOf).reduce((a, b) => (a === b ? a : Number.NaN));
    default:
      return sumOf(childrenOf(node), widthOf);
  }
}

/** The size of a node with its counted repeats written out. */
export function sizeOf(node: Node): number {
  const inner = sumOf(childrenOf(node), sizeOf);
  if (node.kind !== 'repeat') return 1 + inner;
  return 1 + inner * Math.max(1, node.max === UNBOUNDED ? node.min + 1 : node.max);
}
