import { LimitError } from '../../errors.ts';
import { REGEX_SIZE } from '../../limits.ts';
import { parsePerl } from './perl.ts';
import { parsePosix } from './posix.ts';
import { type Groups, type RegexOptions, Scanner } from './scanner.ts';
import { anyOf, assert, choice, type Node, sequence, sizeOf } from './tree.ts';

export interface Pattern {
  tree: Node;
  groups: Groups;
  size: number;
  /** Of the matches that start leftmost, the longest wins, not the first that is found. */
  longest: boolean;
}

const SHARED_PREFIX_CHARS = 8;

function refuseIfTooBig(size: number): void {
  if (size <= REGEX_SIZE) return;
  throw new LimitError(`a regular expression may have ${REGEX_SIZE} parts, counting repeats (the regex size limit)`);
}

function parseOne(scanner: Scanner): Node {
  const { flavour } = scanner.options;
  if (flavour === 'fixed') return sequence(scanner.source.split('').map((char) => scanner.literal(char)));
  return flavour === 'perl' ? parsePerl(scanner) : parsePosix(scanner);
}

/** Merges branches that start alike, so that a list of a thousand words costs little more than one. */
function merged(branches: Node[][], depth = 0): Node {
  const startOf = ([first]: Node[]): string => (first?.kind === 'set' ? first.set.join() : '');
  const families = new Map<string, Node[][]>();
  for (const branch of branches) {
    const start = depth < SHARED_PREFIX_CHARS ? startOf(branch) : '';
    const family = families.get(start) ?? [];
    families.set(start, family);
    family.push(branch);
  }
  const items = [...families].flatMap(([start, family]) => {
    if (start === '' || family.length === 1) return family.map(sequence);
    const rests = family.map((branch) => branch.slice(1));
    return [sequence([...(family[0]?.slice(0, 1) ?? []), merged(rests, depth + 1)])];
  });
  return choice(items);
}

function anyOfPatterns(trees: Node[], longest: boolean): Node {
  if (trees.length === 0) return anyOf([]);
  return longest ? merged(trees.map((tree) => (tree.kind === 'sequence' ? tree.items : [tree]))) : choice(trees);
}

export function parsePattern(sources: readonly string[], options: RegexOptions): Pattern {
  refuseIfTooBig(sources.reduce((sum, source) => sum + source.length + 1, 0));
  const groups: Groups = { count: 0, names: new Map() };
  const longest = options.longest || options.flavour !== 'perl';
  const trees = sources.map((source) => parseOne(new Scanner(source, options, groups)));
  let tree = anyOfPatterns(trees, longest);
  if (options.whole === 'word') tree = sequence([assert('no-word-before'), tree, assert('no-word-after')]);
  if (options.whole === 'text') tree = sequence([assert('text-start'), tree, assert('text-end')]);
  const size = sizeOf(tree);
  refuseIfTooBig(size);
  return { tree, groups, size, longest };
}
