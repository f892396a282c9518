import { defineCommand } from '../../../kernel/command.ts';
import type { Run } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { type Follow, walk } from '../../../world/files/walk.ts';
import { quoted } from '../conventions.ts';
import { type Predicate, Search } from './context.ts';
import { holds, LACKING, PRIMARIES, parseExpression } from './expression.ts';

const FOLLOW_FLAGS: ReadonlyMap<Bytes | undefined, Follow> = new Map([
  ['-P', 'never'],
  ['-H', 'start'],
  ['-L', 'always'],
]);

function* searchFrom(search: Search, start: Bytes, follow: Follow, expression: Predicate): Run<void> {
  const { proc } = search;
  const mount = proc.files.peek(start)?.mount;
  for (const visit of walk(proc, start, follow)) {
    if (search.quitting) return;
    if ('error' in visit) {
      search.fail(`${quoted(visit.path)}: ${visit.error.message}`);
      continue;
    }
    const { inode, depth, kind } = visit;
    // /proc is made up as it is read, so a search goes through it only if it starts there.
    const isElsewhere = inode.mount !== mount && (search.oneFileSystem || inode.mount === '/proc');
    visit.skip = depth >= search.maxDepth || inode.kind !== 'directory' || isElsewhere;
    const isItsTurn = search.contentsFirst ? kind === 'leave' || visit.skip : kind === 'enter';
    if (isItsTurn && depth >= search.minDepth) yield* holds(expression, { visit, start });
    if (proc.shouldPause) yield* proc.pause();
  }
}

export const find = defineCommand({
  name: 'find',
  summary: 'search for files in a directory tree',
  usage: '[-H|-L|-P] [PATH]... [EXPRESSION]',
  notes: `An expression joins these with ( ) ! -a -o and a comma:\n${[...PRIMARIES.keys()].join(' ')}\nA search enters /proc only if it starts there.`,
  parsing: 'raw',
  options: {},
  notSimulated: LACKING,
  *run(proc, { operands }): Run {
    let follow: Follow = 'never';
    while (FOLLOW_FLAGS.has(operands[0])) follow = FOLLOW_FLAGS.get(operands.shift()) ?? follow;
    const firstOfExpression = operands.findIndex((word) => /^(-.|[(!]$)/.test(word));
    const starts = operands.splice(0, firstOfExpression < 0 ? operands.length : firstOfExpression);
    const search = new Search(proc);
    const expression = parseExpression(search, operands);
    for (const start of starts.length > 0 ? starts : ['.']) yield* searchFrom(search, start, follow, expression);
    for (const finish of search.finishers) yield* finish();
    return search.status;
  },
});
