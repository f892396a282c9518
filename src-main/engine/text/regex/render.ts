import { type CharSet, LAST_CHAR, onlyChar } from './sets.ts';
import { type Assertion, type Node, someNode, UNBOUNDED } from './tree.ts';

/** How another engine spells what it can match. */
export interface Dialect {
  char(code: number): string;
  assertions: Partial<Record<Assertion, string>>;
  groupOpener: string;
}

function renderSet(set: CharSet, { char }: Dialect): string {
  if (set.length === 0) return `[^${char(0)}-${char(LAST_CHAR)}]`;
  const only = onlyChar(set);
  if (only) return char(only.charCodeAt(0));
  return `[${set.map(([low, high]) => `${char(low)}-${char(high)}`).join('')}]`;
}

export function canRender(tree: Node, dialect: Dialect): boolean {
  return !someNode(tree, (node) => {
    if (node.kind === 'assert') return !dialect.assertions[node.assertion];
    return node.kind === 'reference' || node.kind === 'look' || node.kind === 'atomic' || node.kind === 'keep';
  });
}

/** Writes out a tree that `canRender` accepts. None of the player's own text gets through. */
export function render(node: Node, dialect: Dialect): string {
  const inner = (child: Node): string => render(child, dialect);
  switch (node.kind) {
    case 'set':
      return renderSet(node.set, dialect);
    case 'sequence':
      return node.items.map(inner).join('');
    case 'choice':
      return `(?:${node.items.map(inner).join('|')})`;
    case 'group':
      return `${dialect.groupOpener}${inner(node.body)})`;
    case 'repeat':
      return `(?:${inner(node.body)}){${node.min},${node.max === UNBOUNDED ? '' : node.max}}${node.lazy ? '?' : ''}`;
    case 'assert':
      return dialect.assertions[node.assertion] ?? '';
    default:
      throw new Error(`cannot render ${node.kind}`);
  }
}
